//! The checks of a script apart from the bodies of its functions.

use std::collections::HashSet;

use super::{Checked, Defect, VerifyError, require};
use crate::{FunctionKind, Name, Register, Script};

/// The most units in a string of the pool. A VM's strings must have room for that.
const MAX_TEXT_LEN: usize = (1 << 30) - 1;

impl Script {
    /// Checks all but the bodies.
    pub(crate) fn verify_tables(&self) -> Result<(), VerifyError> {
        require(!self.functions.is_empty(), Defect::TopLevel)
            .and(self.tables())
            .map_err(VerifyError::Script)?;
        self.functions.iter().enumerate().try_for_each(|(index, function)| {
            let fits = usize::from(Register::FIRST_PARAMETER.0) + usize::from(function.parameters)
                <= function.registers.into();
            let checked = require((index == 0) == (function.kind == FunctionKind::Script), Defect::TopLevel)
                .and(self.text(function.name))
                .and(require(fits, Defect::Register));
            checked.map_err(|defect| VerifyError::Function(index, defect))
        })
    }

    fn tables(&self) -> Checked {
        let parts =
            self.templates.iter().flatten().flat_map(|part| part.cooked.into_iter().chain([part.raw]));
        let variables =
            self.environments.iter().flat_map(|scope| &scope.variables).map(|variable| variable.0);
        let mut names =
            self.declarations.iter().map(|declaration| declaration.name).chain(parts).chain(variables);
        names.try_for_each(|name| self.text(name).map(drop))?;
        let declared: HashSet<_> = self.declarations.iter().map(|it| self.text(it.name).ok()).collect();
        let fit = self.strings.iter().all(|text| text.len() <= MAX_TEXT_LEN);
        require(fit && declared.len() == self.declarations.len(), Defect::Tables)?;
        let exists = |(scope, slot): (u32, u16)| {
            self.environments.get(scope as usize).is_some_and(|it| usize::from(slot) < it.variables.len())
        };
        let scopes = self.environments.iter().zip(0..).all(|(scope, index)| {
            scope.parent.is_none_or(|parent| parent < index)
                && u16::try_from(scope.variables.len()).is_ok()
                && scope.object.is_none_or(|slot| exists((index, slot)))
        });
        let evals = self.evals.iter().all(|eval| {
            (eval.environment as usize) < self.environments.len()
                && eval.implicit.into_iter().flatten().all(exists)
        });
        require(scopes && evals, Defect::Environment)
    }

    pub(super) fn text(&self, name: Name) -> Result<&[u16], Defect> {
        self.strings.get(name.0 as usize).map(|text| &**text).ok_or(Defect::Name)
    }
}
