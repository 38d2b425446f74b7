//! A* from push to push.
//!
//! A push is queued unseen, and looked up only when its turn comes: most never get one. Both bounds
//! are consistent, so the first way to reach a position is the best and the store is never revised.

use super::bound::Bound;
use super::distance::NEVER;
use super::drift::Drift;
use super::floor::{Cell, Floor};
use super::freeze::Freeze;
use super::frontier::{Candidate, Frontier};
use super::store::{NodeId, Packing, Store};
use super::walk::{Stepper, Walker};
use super::{Limit, MEMORY_CAP, Outcome, Settings, Solution};
use crate::board::Direction;

/// Handling this many cells or boxes one by one costs as much of the budget as a node.
const CELLS_PER_NODE: u64 = 256;

pub fn search<P: Packing>(
    floor: &Floor,
    mut walker: impl Walker,
    packing: P,
    mut bound: impl Bound,
    Settings { measure, budget }: Settings,
) -> Outcome {
    let mut drift = Drift::new(floor);
    let mut freeze = Freeze::new(floor);
    let mut store = Store::new(packing);
    let mut work_left = budget.saturating_mul(CELLS_PER_NODE);

    let mut boxes = floor.boxes.clone();
    let mut packed = vec![P::Unit::default(); store.packing.units()];
    let packed = &mut packed[..store.packing.units()];
    store.packing.pack(&boxes, packed);
    let mut pushes = Vec::with_capacity(4 * boxes.len());
    let mut frontier = Frontier::new(0);
    // The start is a push that moves nothing.
    let mut last = Candidate { from: floor.player, to: floor.player, ..Candidate::default() };

    loop {
        let player = last.from;
        let mut work = packed.len() as u64 - 1;
        if let Some(id) = store.insert(packed, player, last.parent) {
            store.packing.unpack(packed, &mut boxes);
            if boxes.last().is_some_and(|&cell| floor.is_goal(cell)) {
                let path = retrace(floor, &store, id);
                return Outcome::Solved(Solution { path, pushes: last.pushes, moves: last.moves });
            }
            work += CELLS_PER_NODE;
            if !freeze.is_deadlock(&boxes, last.to) {
                work += walker.pushes(&boxes, player, &mut pushes) as u64;
                bound.enter(&boxes, player);
                drift.enter(&boxes);
                for push in &pushes {
                    let (slot, to) = (usize::from(push.slot), push.to);
                    let from = boxes[slot];
                    let pushes_left @ ..NEVER = bound.after(slot, to, from) else { continue };
                    let pushes_left = pushes_left as u32;
                    let (pushes, moves) = (last.pushes + 1, last.moves + u32::from(push.walk) + 1);
                    let moves_left = pushes_left + drift.at(push.behind);
                    let estimate = measure.rank(pushes + pushes_left, moves + moves_left);
                    let candidate = Candidate { parent: id, from, to, pushes, moves };
                    if frontier.push(estimate, candidate).is_none() {
                        return Outcome::GaveUp(Limit::Memory);
                    }
                }
            }
        }
        let Some(next) = frontier.pop() else { return Outcome::Impossible };
        if work > work_left {
            return Outcome::GaveUp(Limit::Budget(budget));
        }
        if store.bytes() + frontier.bytes() > MEMORY_CAP {
            return Outcome::GaveUp(Limit::Memory);
        }
        work_left -= work;
        last = next;
        packed.copy_from_slice(store.boxes(last.parent));
        store.packing.shift(packed, last.from, last.to);
    }
}

/// Spells out, in LURD, the walks and pushes that lead to a node.
fn retrace<P: Packing>(floor: &Floor, store: &Store<P>, mut id: NodeId) -> String {
    let mut stepper = Stepper::new(floor);
    let (mut before, mut after) = (floor.boxes.clone(), floor.boxes.clone());
    let (mut letters, mut walk) = (Vec::new(), Vec::new());
    while id != 0 {
        let node = store.node(id);
        store.packing.unpack(store.boxes(node.parent), &mut before);
        store.packing.unpack(store.boxes(id), &mut after);
        let holds = |boxes: &[Cell], cell| boxes.binary_search(&cell).is_ok();
        for direction in Direction::ALL {
            let to = floor.step(node.player, direction);
            if holds(&after, to) && !holds(&before, to) {
                let behind = floor.step(node.player, direction.opposite());
                stepper.walk_back(&before, store.node(node.parent).player, behind, &mut walk);
                letters.push(b"UDLR"[direction.index()]);
                letters.extend(walk.drain(..).map(|step| b"udlr"[step.index()]));
            }
        }
        id = node.parent;
    }
    letters.into_iter().rev().map(char::from).collect()
}
