//! What `check` says of a sound program: where it may not do what it seems to, and how each part will run.

use super::explain::{self, Remark};
use super::{air, cost, flow, literals, panes, states, structure, ticks, tour};
use crate::diagnostic::{Diagnostic, Span};
use crate::resolve::Compiled;
use crate::syntax::SourceMap;
use std::collections::BTreeMap;

pub struct Review {
    pub warnings: Vec<Diagnostic>,
    pub remarks: BTreeMap<Span, Remark>,
}

impl Compiled {
    pub fn review(&self, sources: &SourceMap) -> Review {
        let stops = tour::stops(self);
        let mut warnings = self.warnings.clone();
        warnings.extend(panes::warnings(self));
        warnings.extend(air::warnings(self));
        warnings.extend(literals::warnings(self, sources));
        warnings.extend(ticks::warnings(self, &stops));
        warnings.extend(flow::warnings(self, sources, &stops));
        warnings.extend(structure::warnings(self, sources, &stops));
        warnings.extend(states::warnings(self, &stops));
        warnings.extend(cost::warnings(self, sources, &stops));
        // Of two at one place the earlier stays, so the flow's, which say more, come before the structure's.
        warnings.sort_by_key(|warning| warning.span);
        warnings.dedup_by_key(|warning| warning.span);
        Review { warnings, remarks: explain::remarks(self, sources, &stops) }
    }
}
