//! Questions about pushes alone, which need no walk to be measured.

use super::route::{Layers, Walk, Walker, directions};
use super::turns::Turns;
use crate::board::{Board, Cell, Direction, Grid, State};

/// Follows one route of `pushes` back from the target, and says whether the player can play it. If
/// not, another may still do.
#[inline(always)]
pub fn first_route_works(
    board: &Board,
    pushes: usize,
    layers: &mut impl Layers,
    walker: &mut impl Walker,
) -> bool {
    let grid = board.grid();
    let mut can_walk = |from, to, box_cell| {
        from == to
            || matches!(walker.measure(grid, Walk { from, to, box_cell }, u64::MAX), Ok(Some(_)))
    };
    let (mut cell, mut onward) = (board.target(), None::<Direction>);
    for number in (1..=pushes).rev() {
        let arrivals = layers.arrivals(number, cell);
        let behind = |push: Direction| grid.step(cell, push.opposite());
        let push = match onward {
            None => directions(arrivals).next(),
            Some(next) if arrivals >> next.index() & 1 != 0 => Some(next),
            Some(next) => directions(arrivals).find(|&push| {
                let is_corner_free = push != next.opposite()
                    && grid.is_floor(grid.step(behind(push), next.opposite()));
                is_corner_free || can_walk(behind(push), behind(next), cell)
            }),
        };
        let Some(push) = push else { return false };
        (cell, onward) = (behind(push), Some(push));
    }
    onward.is_some_and(|first| {
        can_walk(board.start().player, grid.step(cell, first.opposite()), cell)
    })
}

/// Every cell to which the box can be brought, its own too, in time linear in the board.
pub fn box_reach(grid: &Grid, start: State) -> Grid {
    let mut reached = grid.without_floor();
    reached.add_floor(start.box_cell);
    let mut turns = Turns::default();
    turns.prepare(grid);
    // By cell: a bit for each side from which the box has been pushed on already.
    let mut used_sides = vec![0u8; grid.cell_count()];
    // Depth first, since neighbours in the grid are neighbours in memory.
    let mut pending =
        Vec::from_iter(side_in_reach(grid, start).map(|side| (start.box_cell as u32, side)));
    while let Some((cell, side)) = pending.pop() {
        let cell = cell as Cell;
        if used_sides[cell] >> side.index() & 1 != 0 {
            continue;
        }
        reached.add_floor(cell);
        let sides = turns.sides_in_reach(grid, cell, side);
        used_sides[cell] |= sides;
        let pushes = directions(sides).map(|side| (grid.step(cell, side.opposite()), side));
        let is_new = |&(ahead, side): &(Cell, Direction)| {
            grid.is_floor(ahead) && used_sides[ahead] >> side.index() & 1 == 0
        };
        pending.extend(pushes.filter(is_new).map(|(ahead, side)| (ahead as u32, side)));
    }
    reached
}

/// The direction from the box to a cell beside it that the player can reach, if there is one.
fn side_in_reach(grid: &Grid, State { player, box_cell }: State) -> Option<Direction> {
    let (mut seen, mut pending) = (grid.without_floor(), vec![player as u32]);
    while let Some(cell) = pending.pop() {
        for direction in Direction::ALL {
            let next = grid.step(cell as Cell, direction);
            if next == box_cell {
                return Some(direction.opposite());
            }
            if grid.is_floor(next) && !seen.is_floor(next) {
                seen.add_floor(next);
                pending.push(next as u32);
            }
        }
    }
    None
}
