//! Whether the player can get from one side of the box to another, without walking it.
//!
//! The two sides split the eight cells round the box into two arcs. The box cuts the sides apart
//! exactly when it closes a loop of wall, which is when one clump of wall touches both arcs. Clumps
//! are named on demand, each once, so all the questions about a maze take linear time together.

use crate::board::{Cell, Direction, Grid};

const UNNAMED: u32 = 0;

/// The clump that holds the ring round the grid.
const OUTSIDE: u32 = 1;

/// Where each direction lies among the eight neighbours, clockwise from north.
const CLOCK: [usize; 4] = [0, 4, 6, 2];

#[derive(Default)]
pub struct Turns {
    clumps: Vec<u32>,
    members: Vec<Cell>,
    /// Offsets to the eight neighbours, clockwise from north.
    around: [usize; 8],
}

impl Turns {
    pub fn prepare(&mut self, grid: &Grid) {
        let (stride, [north, south, west, east]) = (grid.stride(), grid.offsets());
        let both = usize::wrapping_add;
        self.around = [
            north,
            both(north, east),
            east,
            both(south, east),
            south,
            both(south, west),
            west,
            both(north, west),
        ];
        self.clumps.clear();
        self.clumps.resize(grid.cell_count(), OUTSIDE);
        for row in 1..=grid.rows() {
            self.clumps[row * stride + 1..][..grid.columns()].fill(UNNAMED);
        }
    }

    /// A bit for each side of the box at `cell` that can be reached from `side`, which is floor.
    #[inline]
    pub fn sides_in_reach(&mut self, grid: &Grid, cell: Cell, side: Direction) -> u8 {
        let neighbours = self.around.map(|offset| cell.wrapping_add(offset));
        let walls: u8 = (0..8).map(|hour| u8::from(!grid.is_floor(neighbours[hour])) << hour).sum();
        let open_sides: u8 = (0..4).map(|index| (!walls >> CLOCK[index] & 1) << index).sum();
        let runs_of_wall = (walls & !walls.rotate_left(1)).count_ones();
        if runs_of_wall <= 1 {
            return open_sides;
        }
        // Going round from `side`, a place is cut off while it lies between two touches of one clump.
        let start = CLOCK[side.index()];
        let mut touches = [(UNNAMED, 0); 4];
        let mut cut_off = 0u8;
        let mut run_starts = (walls & !walls.rotate_left(1)).rotate_right(start as u32);
        for run in 0..runs_of_wall as usize {
            let hour = run_starts.trailing_zeros() as usize;
            run_starts &= run_starts - 1;
            let clump = self.clump(grid, neighbours[(start + hour) % 8]);
            for &(earlier, since) in &touches[..run] {
                cut_off |= if earlier == clump { (1 << hour) - (1 << since) } else { 0 };
            }
            touches[run] = (clump, hour);
        }
        let cut_off = cut_off.rotate_left(start as u32);
        open_sides & (0..4).map(|index| (!cut_off >> CLOCK[index] & 1) << index).sum::<u8>()
    }

    #[inline]
    fn clump(&mut self, grid: &Grid, wall: Cell) -> u32 {
        if self.clumps[wall] == UNNAMED {
            self.name_clump(grid, wall);
        }
        self.clumps[wall]
    }

    /// Walls that touch at a corner belong together, since the player cannot pass between them.
    fn name_clump(&mut self, grid: &Grid, first: Cell) {
        let name = first as u32;
        self.clumps[first] = name;
        self.members.clear();
        self.members.push(first);
        let mut done = 0;
        while let Some(&cell) = self.members.get(done) {
            done += 1;
            for next in self.around.map(|offset| cell.wrapping_add(offset)) {
                if self.clumps[next] == OUTSIDE {
                    // The rest of the clump will find out in the same way, if it is ever asked.
                    return self.members.iter().for_each(|&member| self.clumps[member] = OUTSIDE);
                }
                if self.clumps[next] == UNNAMED && !grid.is_floor(next) {
                    self.clumps[next] = name;
                    self.members.push(next);
                }
            }
        }
    }
}
