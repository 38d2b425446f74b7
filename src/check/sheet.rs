use super::{Fault, Judgement, Place, Verdict};
use crate::report::{Field, RowFormat, Rows};

pub const COLUMNS: &[&str] = &[
    "case",
    "script",
    "verdict",
    "fault",
    "step",
    "pushes",
    "moves",
    "best_pushes",
    "best_moves",
    "message",
];

/// The size of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub pushes: usize,
    pub moves: usize,
}

/// The verdict on one answer.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub fault: Option<Fault>,
    /// The answer's cost, if it is a path that solves the case.
    pub cost: Option<Cost>,
    pub best: Option<Cost>,
}

impl From<Fault> for Mark {
    fn from(fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }
}

/// Collects marks, in order, into a judgement and perhaps rows.
#[derive(Default)]
pub struct Sheet {
    judgement: Judgement,
    rows: Option<Rows<'static>>,
}

impl Sheet {
    pub fn new(rows: Option<RowFormat>) -> Self {
        Self {
            judgement: Judgement::default(),
            rows: rows.map(|format| Rows::new(format, COLUMNS)),
        }
    }

    #[inline]
    pub fn mark(&mut self, place: Place, mark: Mark) {
        self.judgement.total += 1;
        self.judgement.right += u64::from(mark.fault.is_none());
        if mark.fault.is_some() || self.rows.is_some() {
            self.record(Some(place), mark);
        }
    }

    /// Notes output after the last case.
    pub fn mark_extra(&mut self, fault: Fault) {
        self.record(None, fault.into());
    }

    fn record(&mut self, place: Option<Place>, Mark { fault, cost, best }: Mark) {
        if let Some(rows) = &mut self.rows {
            let fault = fault.as_ref();
            rows.push(&[
                place.map(|place| place.case).into(),
                place.and_then(|place| place.script).into(),
                Field::Word(
                    fault.map_or(Verdict::Accepted, |fault| fault.kind.verdict()).code().as_bytes(),
                ),
                fault.map(|fault| fault.kind.name()).into(),
                fault.and_then(|fault| fault.step).into(),
                cost.map(|cost| cost.pushes).into(),
                cost.map(|cost| cost.moves).into(),
                best.map(|best| best.pushes).into(),
                best.map(|best| best.moves).into(),
                fault.map(|fault| fault.reason.as_str()).into(),
            ]);
        }
        if self.judgement.fault.is_none() {
            self.judgement.fault = fault.map(|fault| (place, fault));
        }
    }

    /// The judgement, and the rows without their header.
    pub fn finish(self) -> (Judgement, Vec<u8>) {
        (self.judgement, self.rows.map(Rows::into_bytes).unwrap_or_default())
    }
}
