// Dijkstra over (box, player), by pushes and then by moves.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

fn solve(grid: &[u8], width: isize) -> Option<String> {
    let find = |piece| grid.iter().position(|&cell| cell == piece).unwrap() as isize;
    let mut open = BinaryHeap::from([Reverse((0, 0, find(b'B'), find(b'S'), String::new()))]);
    let mut done = HashSet::new();
    while let Some(Reverse((pushes, moves, at, player, path))) = open.pop() {
        if grid[at as usize] == b'T' {
            return Some(path);
        }
        if !done.insert((at, player)) {
            continue;
        }
        for (step, letters) in [(-width, "nN"), (width, "sS"), (-1, "wW"), (1, "eE")] {
            let pushed = usize::from(player + step == at);
            let (next, to) = (player + step, at + step * pushed as isize);
            if grid[next as usize] != b'#' && grid[to as usize] != b'#' {
                let path = path.clone() + &letters[pushed..=pushed];
                open.push(Reverse((pushes + pushed, moves + 1, to, next, path)));
            }
        }
    }
    None
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    for maze in 1.. {
        let [rows, columns] = [(); 2].map(|()| words.next().map_or(0, |n| n.parse().unwrap()));
        if rows == 0 {
            break;
        }
        let wall = "#".repeat(columns + 2);
        let inside: String = words.by_ref().take(rows).map(|row| format!("#{row}#")).collect();
        let path = solve(format!("{wall}{inside}{wall}").as_bytes(), wall.len() as isize);
        println!("Maze #{maze}\n{}\n", path.as_deref().unwrap_or("Impossible."));
    }
}
