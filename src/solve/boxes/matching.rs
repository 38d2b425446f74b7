//! The cheapest way to give each box a goal of its own.

/// For each of four rows and each column, the cheapest assignment of the other rows to the other
/// columns. No branches.
#[inline(always)]
pub fn of_the_others([a, b, c, d]: [[i32; 4]; 4]) -> [[i32; 4]; 4] {
    let pair = |x: [i32; 4], y: [i32; 4], i: usize, j: usize| (x[i] + y[j]).min(x[j] + y[i]);
    let trio = |one: [i32; 4], x, y| {
        let among = |i: usize, j: usize, k: usize| {
            (one[i] + pair(x, y, j, k))
                .min(one[j] + pair(x, y, i, k))
                .min(one[k] + pair(x, y, i, j))
        };
        [among(1, 2, 3), among(0, 2, 3), among(0, 1, 3), among(0, 1, 2)]
    };
    [trio(b, c, d), trio(a, c, d), trio(d, a, b), trio(c, a, b)]
}

/// The most rows that an [`Assignment`] takes.
pub const MOST: usize = 32;

const FREE: u8 = u8::MAX;

/// A cheapest assignment with the prices that prove it, so that changing one row costs one
/// shortest-path search and not a fresh start (the Hungarian method).
#[derive(Clone, Copy)]
pub struct Assignment {
    size: usize,
    /// The row that holds each column.
    holder: [u8; MOST],
    /// Each row holds a column for which its cost minus the price is least.
    price: [i32; MOST],
}

impl Assignment {
    pub fn new<'a>(size: usize, costs: impl Fn(usize) -> &'a [i32]) -> Self {
        let mut assignment = Self { size, holder: [FREE; MOST], price: [0; MOST] };
        for row in 0..size {
            assignment.seat(row, &costs);
        }
        assignment
    }

    /// The least total once the costs of `row` have changed.
    pub fn total_with<'a>(mut self, row: usize, costs: impl Fn(usize) -> &'a [i32]) -> i32 {
        for holder in &mut self.holder {
            *holder = if usize::from(*holder) == row { FREE } else { *holder };
        }
        self.seat(row, &costs);
        self.total(costs)
    }

    pub fn total<'a>(&self, costs: impl Fn(usize) -> &'a [i32]) -> i32 {
        (0..self.size).map(|column| costs(usize::from(self.holder[column]))[column]).sum()
    }

    /// Gives `row` a column, moving other rows along the cheapest chain that ends at a free one.
    fn seat<'a>(&mut self, row: usize, costs: &impl Fn(usize) -> &'a [i32]) {
        let size = self.size.min(MOST);
        let mut distance = [i32::MAX; MOST];
        let mut previous = [FREE; MOST];
        let mut settled = 0_u32;
        let (mut mover, mut left, mut offset) = (row, FREE, 0);
        let mut column = loop {
            let mut nearest = (i32::MAX, 0);
            for (column, &cost) in costs(mover)[..size].iter().enumerate() {
                let through = offset + cost - self.price[column];
                let is_open = settled >> column & 1 == 0;
                let is_shorter = is_open & (through < distance[column]);
                distance[column] = if is_shorter { through } else { distance[column] };
                previous[column] = if is_shorter { left } else { previous[column] };
                // Among equals a free column wins, as it ends the search.
                let rank = 2 * distance[column] + i32::from(self.holder[column] != FREE);
                nearest = if is_open & (rank < nearest.0) { (rank, column) } else { nearest };
            }
            let column = nearest.1;
            if self.holder[column] == FREE {
                break column;
            }
            settled |= 1 << column;
            (mover, left) = (usize::from(self.holder[column]), column as u8);
            offset = distance[column] - (costs(mover)[column] - self.price[column]);
        };
        while settled != 0 {
            let passed = settled.trailing_zeros() as usize;
            settled &= settled - 1;
            self.price[passed] += distance[passed] - distance[column];
        }
        while previous[column] != FREE {
            let from = usize::from(previous[column]);
            self.holder[column] = self.holder[from];
            column = from;
        }
        self.holder[column] = row as u8;
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::super::distance::NEVER;
    use super::*;

    fn by_trying_all(rows: &[Vec<i32>], taken: u32) -> i32 {
        let Some((row, rest)) = rows.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| row[column] + by_trying_all(rest, taken | 1 << column)).min().unwrap()
    }

    #[test]
    fn every_method_finds_the_cheapest_assignment() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for size in (1..=6).cycle().take(1200) {
            let mut row = || -> Vec<i32> {
                let costs = (0..size).map(|_| (random.next_u32() % 12) as i32);
                costs.map(|cost| if cost > 9 { NEVER } else { cost }).collect()
            };
            let mut rows: Vec<_> = (0..size).map(|_| row()).collect();
            let assignment = Assignment::new(size, |row| &rows[row]);
            assert_eq!(assignment.total(|row| &rows[row]), by_trying_all(&rows, 0));

            rows[size / 2] = row();
            assert_eq!(assignment.total_with(size / 2, |row| &rows[row]), by_trying_all(&rows, 0));
            if size == 4 {
                let others =
                    of_the_others(std::array::from_fn(|row| *rows[row].first_chunk().unwrap()));
                for (row, column) in (0..16).map(|at| (at / 4, at % 4)) {
                    let rest = [&rows[..row], &rows[row + 1..]].concat();
                    assert_eq!(others[row][column], by_trying_all(&rest, 1 << column));
                }
            }
        }
    }
}
