//! Replays an answer on a level with many boxes, under the rules of one grader or another.

use std::fmt;
use std::hint::select_unpredictable;

use crate::board::Direction;
use crate::board::level::{Level, Square, Tile};

/// A grader's rules, under its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// LURD; a blocked move or other text fails; the last box home wins
    #[default]
    Strict,
    /// Upper-case UDLR; all else, and a blocked move, is ignored; only the end counts
    ReasoningGym,
    /// Actions 0-8 or LURD; a blocked move costs one of 120 steps
    GymSokoban,
    /// `<answer>Right || Up</answer>`; a blocked move costs one of 100 steps
    Ragen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Leniency {
    /// The answer is invalid
    Fail,
    /// The answer goes on
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Win {
    /// As soon as every box is home
    AtOnce,
    /// Only if every box is home after the last step
    AtEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LetterCase {
    /// Either case walks or pushes
    Any,
    /// Lower case only walks, upper case only pushes
    Exact,
    /// Upper case walks or pushes; lower case is other text
    Upper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// Letters, with run lengths such as `3r2(uL)`
    Lurd,
    /// Letters; digits and brackets are other text
    Letters,
    /// 1-4 push up, down, left, right; 5-8 walk; 0 waits. An answer with a letter for a move is LURD
    Numbers,
    /// `<answer>Right || Up</answer>`
    Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub blocked: Leniency,
    pub win: Win,
    pub letter_case: LetterCase,
    pub other_text: Leniency,
    pub max_steps: Option<usize>,
    pub notation: Notation,
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Self {
        use Leniency::{Fail, Ignore};
        use {LetterCase::*, Notation::*, Win::*};
        let (blocked, win, letter_case, other_text, max_steps, notation) = match preset {
            Preset::Strict => (Fail, AtOnce, Any, Fail, None, Lurd),
            Preset::ReasoningGym => (Ignore, AtEnd, Upper, Ignore, None, Letters),
            Preset::GymSokoban => (Ignore, AtOnce, Any, Fail, Some(120), Numbers),
            Preset::Ragen => (Ignore, AtOnce, Any, Ignore, Some(100), Words),
        };
        Self { blocked, win, letter_case, other_text, max_steps, notation }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Preset::default().into()
    }
}

/// One step of an answer: a direction, and whether it may walk and may push.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(u8);

impl Action {
    const MAY_WALK: u8 = 4;
    const MAY_PUSH: u8 = 8;

    /// Costs a step and does nothing.
    pub const WAIT: Self = Self(0);

    pub const fn walk(direction: Direction) -> Self {
        Self(direction as u8 | Self::MAY_WALK)
    }

    pub const fn push(direction: Direction) -> Self {
        Self(direction as u8 | Self::MAY_PUSH)
    }

    /// Pushes if a box is in the way, and walks if none is.
    pub const fn go(direction: Direction) -> Self {
        Self(direction as u8 | Self::MAY_WALK | Self::MAY_PUSH)
    }

    pub const fn direction(self) -> Direction {
        Direction::from_index(self.0 as usize)
    }

    const fn kind(self) -> usize {
        self.0 as usize >> 2 & 3
    }

    const fn may_walk(self) -> bool {
        self.0 & Self::MAY_WALK != 0
    }

    const fn may_push(self) -> bool {
        self.0 & Self::MAY_PUSH != 0
    }
}

/// Why a step could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Wall,
    BoxAgainstWall,
    BoxAgainstBox,
    PushWrittenAsWalk,
    WalkWrittenAsPush,
}

/// A step that could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bump {
    /// From 1.
    pub step: usize,
    /// Where the player stood.
    pub from: Square,
    pub direction: Direction,
    pub obstacle: Obstacle,
}

impl Bump {
    /// Appends the reason. Most answers of a weak model need one, so this goes without `write!`.
    pub fn explain(&self, out: &mut String) {
        let mut number = itoa::Buffer::new();
        out.push_str(["up", "down", "left", "right"][self.direction.index()]);
        out.push_str(" from row ");
        out.push_str(number.format(self.from.row + 1));
        out.push_str(" column ");
        out.push_str(number.format(self.from.column + 1));
        out.push_str(match self.obstacle {
            Obstacle::Wall => " walks into a wall",
            Obstacle::BoxAgainstWall => " pushes a box into a wall",
            Obstacle::BoxAgainstBox => " pushes a box into another box",
            Obstacle::PushWrittenAsWalk => " is a push written as a walk",
            Obstacle::WalkWrittenAsPush => " is a walk written as a push",
        });
    }
}

impl fmt::Display for Bump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reason = String::new();
        self.explain(&mut reason);
        f.write_str(&reason)
    }
}

/// Why a replay ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every box came home, under [`Win::AtOnce`].
    Won,
    /// A step was blocked, under [`Leniency::Fail`].
    Blocked,
    /// There were more steps than the rules allow.
    StepCap,
    OutOfSteps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Played {
    pub ending: Ending,
    /// The steps taken, waits and ignored ones too.
    pub steps: usize,
    /// The steps that moved the player.
    pub moves: usize,
    pub pushes: usize,
    pub boxes_home: usize,
    pub first_bump: Option<Bump>,
}

/// What one step does: the two squares ahead as it leaves them, and what it adds to the counts.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Effect {
    near: Tile,
    far: Tile,
    moved: bool,
    pushed: bool,
    homed: i8,
}

impl Effect {
    const fn of(action: Action, near: Tile, far: Tile) -> Self {
        const SOLID: Tile = Tile::WALL.with(Tile::BOX);
        if action.may_push() && near.has(Tile::BOX) && !far.has(SOLID) {
            let homed = far.has(Tile::GOAL) as i8 - near.has(Tile::GOAL) as i8;
            Self {
                near: near.without(Tile::BOX),
                far: far.with(Tile::BOX),
                moved: true,
                pushed: true,
                homed,
            }
        } else {
            Self {
                near,
                far,
                moved: action.may_walk() && !near.has(SOLID),
                pushed: false,
                homed: 0,
            }
        }
    }
}

/// By the action's kind and the terrain of the two squares ahead.
static EFFECTS: [[[Effect; 8]; 8]; 4] = {
    let mut effects = [[[Effect::of(Action::WAIT, Tile::WALL, Tile::WALL); 8]; 8]; 4];
    let mut at = 0;
    while at < 4 * 8 * 8 {
        let (kind, near, far) = (at / 64, at / 8 % 8, at % 8);
        effects[kind][near][far] =
            Effect::of(Action((kind as u8) << 2), Tile::TERRAINS[near], Tile::TERRAINS[far]);
        at += 1;
    }
    effects
};

/// The changing copy of a level. One serves any number of replays.
#[derive(Default)]
pub struct Replayer {
    tiles: Vec<Tile>,
}

impl Replayer {
    pub fn play(&mut self, level: &Level, actions: &[Action], rules: &Rules) -> Played {
        self.watch(level, actions, rules, |_, _| ())
    }

    /// Like [`play`](Self::play), and tells `on_move` the direction of each move and if it pushed.
    #[inline]
    pub fn watch(
        &mut self,
        level: &Level,
        actions: &[Action],
        rules: &Rules,
        mut on_move: impl FnMut(Direction, bool),
    ) -> Played {
        // A spare row above and below lets every step look two squares ahead.
        let width = level.width();
        self.tiles.resize(level.tiles().len() + 2 * width, Tile::WALL);
        let tiles = &mut self.tiles[..];
        tiles[width..][..level.tiles().len()].copy_from_slice(level.tiles());
        let offsets = [width.wrapping_neg(), width, usize::MAX, 1];
        let allowed = &actions[..actions.len().min(rules.max_steps.unwrap_or(usize::MAX))];
        let winning = if rules.win == Win::AtOnce { level.boxes() } else { usize::MAX };

        let (mut player, mut home) = (width + level.player(), level.boxes_home());
        let (mut steps, mut moves, mut pushes, mut first_bump) = (0, 0, 0, None);
        let mut is_spotless = true;
        let mut ending =
            if allowed.len() < actions.len() { Ending::StepCap } else { Ending::OutOfSteps };
        for &action in allowed {
            let direction = action.direction();
            let ahead = player.wrapping_add(offsets[direction.index()]);
            let beyond = ahead.wrapping_add(offsets[direction.index()]);
            // What a step runs into is a coin toss, so only the first bump is a branch.
            let effect = &EFFECTS[action.kind()][tiles[ahead].terrain()][tiles[beyond].terrain()];
            let Effect { moved, pushed, .. } = *effect;
            (tiles[ahead], tiles[beyond]) = (effect.near, effect.far);
            home = home.wrapping_add_signed(effect.homed.into());
            pushes += usize::from(pushed);
            if u8::from(moved) < u8::from(is_spotless) && action != Action::WAIT {
                is_spotless = false;
                first_bump = Some(bump(level, &tiles[width..], player - width, action, steps + 1));
                if rules.blocked == Leniency::Fail {
                    ending = Ending::Blocked;
                    break;
                }
            }
            if moved {
                on_move(direction, pushed);
            }
            player = select_unpredictable(moved, ahead, player);
            moves += usize::from(moved);
            steps += 1;
            if home == winning {
                ending = Ending::Won;
                break;
            }
        }
        Played { ending, steps, moves, pushes, boxes_home: home, first_bump }
    }
}

#[inline(never)]
fn bump(level: &Level, tiles: &[Tile], player: usize, action: Action, step: usize) -> Bump {
    let direction = action.direction();
    let ahead = level.beside(player, direction);
    let obstacle = match tiles[ahead] {
        Tile::WALL => Obstacle::Wall,
        near if !near.has(Tile::BOX) => Obstacle::WalkWrittenAsPush,
        _ => match tiles[level.beside(ahead, direction)] {
            Tile::WALL => Obstacle::BoxAgainstWall,
            far if far.has(Tile::BOX) => Obstacle::BoxAgainstBox,
            _ => Obstacle::PushWrittenAsWalk,
        },
    };
    Bump { step, from: level.square(player), direction, obstacle }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::board::level::testing::{Dice, level};

    /// The rules as they would be told, on a set of boxes.
    fn plainly(
        level: &Level,
        actions: &[Action],
        rules: &Rules,
    ) -> (Ending, [usize; 4], Option<usize>) {
        let is = |at: usize, tile| level.tiles()[at].has(tile);
        let mut boxes: BTreeSet<_> =
            (0..level.tiles().len()).filter(|&at| is(at, Tile::BOX)).collect();
        let home = |boxes: &BTreeSet<usize>| boxes.iter().filter(|&&at| is(at, Tile::GOAL)).count();
        let (mut player, mut ending, mut first_bump) = (level.player(), Ending::OutOfSteps, None);
        let (mut steps, mut moves, mut pushes) = (0, 0, 0);
        for &action in actions {
            if Some(steps) == rules.max_steps {
                ending = Ending::StepCap;
                break;
            }
            let ahead = level.beside(player, action.direction());
            let is_free = |at| !is(at, Tile::WALL) && !boxes.contains(&at);
            let beyond = || level.beside(ahead, action.direction());
            if action.may_walk() && is_free(ahead) {
                (player, moves) = (ahead, moves + 1);
            } else if action.may_push() && boxes.contains(&ahead) && is_free(beyond()) {
                boxes.remove(&ahead);
                boxes.insert(beyond());
                (player, moves, pushes) = (ahead, moves + 1, pushes + 1);
            } else if action != Action::WAIT {
                first_bump.get_or_insert(steps + 1);
                if rules.blocked == Leniency::Fail {
                    ending = Ending::Blocked;
                    break;
                }
            }
            steps += 1;
            if rules.win == Win::AtOnce && home(&boxes) == boxes.len() {
                ending = Ending::Won;
                break;
            }
        }
        (ending, [steps, moves, pushes, home(&boxes)], first_bump)
    }

    #[test]
    fn the_replay_equals_its_plain_twin_under_every_switch() {
        let (mut dice, mut replayer) = (Dice::new(7), Replayer::default());
        let mut endings = [0; 4];
        for round in 0..4000 {
            let level = dice.level(4, 3, 1 + round % 2, 10);
            let kinds =
                [Action::go, Action::go, Action::go, Action::walk, Action::push, |_| Action::WAIT];
            let mut action = |_| kinds[dice.below(6)](Direction::from_index(dice.below(4)));
            let actions: Vec<_> = (0..round % 90).map(&mut action).collect();
            let rules = Rules {
                blocked: [Leniency::Fail, Leniency::Ignore, Leniency::Ignore][dice.below(3)],
                win: [Win::AtOnce, Win::AtEnd][dice.below(2)],
                max_steps: [None, Some(dice.below(60))][dice.below(2)],
                ..Rules::default()
            };
            let played = replayer.play(&level, &actions, &rules);
            let counts = [played.steps, played.moves, played.pushes, played.boxes_home];
            let found = (played.ending, counts, played.first_bump.map(|bump| bump.step));
            assert_eq!(found, plainly(&level, &actions, &rules), "{level:?} {actions:?} {rules:?}");
            endings[played.ending as usize] += 1;
        }
        assert!(endings.iter().all(|&count| count > 20), "{endings:?}");
    }

    #[test]
    fn each_obstacle_is_named() {
        let level = level("#######|# $$..#|##@$#.#|#  #  #|#######");
        let reason = |actions: &[Action]| {
            let played = Replayer::default().play(&level, actions, &Rules::default());
            played.first_bump.unwrap().to_string()
        };
        let [up, down, left, right] = Direction::ALL;
        assert_eq!(reason(&[Action::go(left)]), "left from row 3 column 3 walks into a wall");
        assert!(reason(&[Action::go(up)]).ends_with("pushes a box into a wall"));
        assert!(reason(&[Action::push(down)]).ends_with("is a walk written as a push"));

        let level = self::level("########|#. $@$$#|#   .. #|########");
        let reason = |action| {
            Replayer::default()
                .play(&level, &[action], &Rules::default())
                .first_bump
                .unwrap()
                .obstacle
        };
        assert_eq!(reason(Action::go(right)), Obstacle::BoxAgainstBox);
        assert_eq!(reason(Action::walk(left)), Obstacle::PushWrittenAsWalk);
    }
}
