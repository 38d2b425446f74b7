//! Picks the canonical path among the routes with the fewest pushes.
//!
//! It goes back from the target a layer at a time, and notes for each way the box can arrive at a
//! cell the fewest walks still to come and the first push that achieves them. Following those notes
//! from the start gives the path.

use crate::board::{Board, Cell, Direction, Grid};

/// The budget for walks ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverBudget;

/// The result of a breadth-first search over pushes.
pub trait Layers {
    /// A bit for each direction in which push number `pushes` can bring the box to `cell`, leaving
    /// out those after which the player is known to be unable to push `onward`.
    fn arrivals(&mut self, grid: &Grid, pushes: usize, cell: Cell, onward: Option<Direction>)
    -> u8;
}

/// A walk between two different cells, with the box in the way.
#[derive(Clone, Copy)]
pub struct Walk {
    pub from: Cell,
    pub to: Cell,
    pub box_cell: Cell,
}

pub trait Walker {
    /// The steps that `walk` takes, or `None` if it takes over `most` or cannot be done.
    fn measure(&mut self, grid: &Grid, walk: Walk, most: u64) -> Result<Option<u64>, OverBudget>;

    /// Whether the last walk measured can be ended from `cell` in `steps`, one less than from a
    /// neighbour.
    fn ends_in(&self, cell: Cell, steps: u64) -> bool;

    /// The direction from the box to a cell beside it that the player can reach, if there is one.
    fn side_in_reach(&mut self, board: &Board) -> Option<Direction>;
}

/// The walks to come, times four, plus the next push: the least is the canonical choice.
type Rank = u64;
const NO_ROUTE: Rank = Rank::MAX >> 1;

/// The fewest steps round the box, when the corner between the two sides is wall.
const DETOUR: u64 = 4;

/// A cell on a route, with a rank for each direction of arrival.
#[derive(Clone, Copy)]
struct Stop {
    cell: Cell,
    ranks: [Rank; 4],
}

#[derive(Default)]
pub struct Router {
    later: Vec<Stop>,
    earlier: Vec<Stop>,
    /// A cell's index in `earlier`. It counts only if the stop there agrees, so it needs no clearing.
    slots: Vec<u32>,
    /// The next push, by cell and direction of arrival.
    next_push: Vec<[u8; 4]>,
    path: Vec<u8>,
}

impl Router {
    pub fn path(&self) -> &[u8] {
        &self.path
    }

    /// Whether any route of `pushes` pushes can be walked. If so, the best is in [`path`](Self::path).
    #[inline(always)]
    pub fn find(
        &mut self,
        board: &Board,
        pushes: usize,
        layers: &mut impl Layers,
        walker: &mut impl Walker,
    ) -> Result<bool, OverBudget> {
        let grid = board.grid();
        if self.slots.len() < grid.cell_count() {
            self.slots = vec![0; grid.cell_count()];
            self.next_push = vec![[0; 4]; grid.cell_count()];
        }
        let last = layers.arrivals(grid, pushes, board.target(), None);
        let ranks = [0, 1, 2, 3].map(|index| if last >> index & 1 != 0 { 0 } else { NO_ROUTE });
        self.later.clear();
        self.later.push(Stop { cell: board.target(), ranks });
        for layer in (1..pushes).rev() {
            self.step_back(grid, layer, layers, walker)?;
        }
        let Some(first) = self.first_push(board, walker)? else { return Ok(false) };
        self.write_path(board, first, pushes, walker)?;
        Ok(true)
    }

    /// Replaces the stops after push `layer + 1` with those after push `layer`.
    #[inline(always)]
    fn step_back(
        &mut self,
        grid: &Grid,
        layer: usize,
        layers: &mut impl Layers,
        walker: &mut impl Walker,
    ) -> Result<(), OverBudget> {
        let offsets = grid.offsets();
        self.earlier.clear();
        for stop in &self.later {
            for push in directions(stop.routes()) {
                let cell = stop.cell.wrapping_sub(offsets[push.index()]);
                let onward = stop.ranks[push.index()] & !3 | push.index() as Rank;
                let slot = &mut self.slots[cell];
                if self.earlier.get(*slot as usize).is_none_or(|known| known.cell != cell) {
                    *slot = self.earlier.len() as u32;
                    self.earlier.push(Stop { cell, ranks: [NO_ROUTE; 4] });
                }
                let ranks = &mut self.earlier[*slot as usize].ranks;
                for arrival in directions(layers.arrivals(grid, layer, cell, Some(push))) {
                    let best = &mut ranks[arrival.index()];
                    let [from, to] =
                        [arrival, push].map(|side| cell.wrapping_sub(offsets[side.index()]));
                    let walk = Walk { from, to, box_cell: cell };
                    let steps = match short_walk(grid, walk) {
                        Some(steps) => Some(steps),
                        None if onward + 4 * DETOUR < *best => {
                            walker.measure(grid, walk, (*best - onward) / 4)?
                        }
                        None => None,
                    };
                    *best = steps.map_or(NO_ROUTE, |steps| onward + 4 * steps).min(*best);
                }
                let next_push = &mut self.next_push[cell];
                for (next_push, &rank) in next_push.iter_mut().zip(&*ranks) {
                    *next_push = if rank == NO_ROUTE { *next_push } else { rank as u8 & 3 };
                }
            }
        }
        std::mem::swap(&mut self.later, &mut self.earlier);
        Ok(())
    }

    #[inline(always)]
    fn first_push(
        &self,
        board: &Board,
        walker: &mut impl Walker,
    ) -> Result<Option<Direction>, OverBudget> {
        let (grid, start) = (board.grid(), board.start());
        let mut best = NO_ROUTE;
        for stop in &self.later {
            for push in directions(stop.routes()) {
                let onward = stop.ranks[push.index()] & !3 | push.index() as Rank;
                let walk = Walk {
                    from: start.player,
                    to: grid.step(start.box_cell, push.opposite()),
                    box_cell: start.box_cell,
                };
                let steps = match best.checked_sub(onward) {
                    _ if walk.from == walk.to => Some(0),
                    Some(room) => walker.measure(grid, walk, room / 4)?,
                    None => None,
                };
                best = steps.map_or(NO_ROUTE, |steps| onward + 4 * steps).min(best);
            }
        }
        Ok((best != NO_ROUTE).then(|| Direction::from_index(best as usize)))
    }

    #[inline(always)]
    fn write_path(
        &mut self,
        board: &Board,
        mut push: Direction,
        pushes: usize,
        walker: &mut impl Walker,
    ) -> Result<(), OverBudget> {
        let (grid, mut state) = (board.grid(), board.start());
        let mut last_push: Option<Direction> = None;
        self.path.clear();
        for _ in 0..pushes {
            let walk = Walk {
                from: state.player,
                to: grid.step(state.box_cell, push.opposite()),
                box_cell: state.box_cell,
            };
            match last_push {
                _ if walk.from == walk.to => {}
                Some(last) if short_walk(grid, walk).is_some() => {
                    self.path.extend([push.opposite().compass(), last.compass()])
                }
                _ => write_walk(grid, walk, walker, &mut self.path)?,
            }
            self.path.push(push.compass().to_ascii_uppercase());
            (state.player, state.box_cell) = (state.box_cell, grid.step(state.box_cell, push));
            last_push = Some(push);
            push = Direction::from_index(self.next_push[state.box_cell][push.index()].into());
        }
        Ok(())
    }
}

impl Stop {
    /// A bit for each direction of arrival from which the target can be reached.
    #[inline(always)]
    fn routes(&self) -> u8 {
        (0..4).map(|index| u8::from(self.ranks[index] != NO_ROUTE) << index).sum()
    }
}

/// The directions whose bits are set.
#[inline(always)]
pub fn directions(mut bits: u8) -> impl Iterator<Item = Direction> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| Direction::from_index(bits.trailing_zeros() as usize));
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The steps between two sides of the box, if they are one side or share an open corner.
#[inline(always)]
fn short_walk(grid: &Grid, Walk { from, to, box_cell }: Walk) -> Option<u64> {
    let corner = from + to - box_cell;
    ((from == to) | (corner != box_cell) & grid.is_floor(corner))
        .then_some(2 * u64::from(from != to))
}

/// Appends the shortest walk that comes first in the order n, s, w, e.
#[inline(always)]
fn write_walk(
    grid: &Grid,
    walk: Walk,
    walker: &mut impl Walker,
    path: &mut Vec<u8>,
) -> Result<(), OverBudget> {
    let (offsets, mut at) = (grid.offsets(), walk.from);
    for steps in (0..walker.measure(grid, walk, u64::MAX)?.unwrap_or(0)).rev() {
        let nearer = offsets.map(|offset| u8::from(walker.ends_in(at.wrapping_add(offset), steps)));
        let first = (nearer[0] | nearer[1] << 1 | nearer[2] << 2 | 8).trailing_zeros() as usize;
        path.push(Direction::from_index(first).compass());
        at = at.wrapping_add(offsets[first]);
    }
    Ok(())
}
