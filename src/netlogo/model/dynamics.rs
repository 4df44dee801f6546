//! A system dynamics diagram, as the NetLogo code that it stands for: Euler's method on its stocks.

use super::Model;

#[derive(Default)]
pub(super) struct Diagram {
    pub dt: f64,
    pub stocks: Vec<Stock>,
    /// Each has a name and an expression.
    pub converters: Vec<(String, String)>,
    pub flows: Vec<Flow>,
}

pub(super) struct Stock {
    pub name: String,
    pub first: String,
    pub may_be_negative: bool,
}

pub(super) struct Flow {
    pub name: String,
    pub rate: String,
    /// The stock that it drains and the one that it fills. An empty name stands for the outside.
    pub ends: [String; 2],
}

impl Diagram {
    fn code(&self) -> String {
        let (constants, formulas): (Vec<_>, Vec<_>) =
            self.converters.iter().partition(|(_, code)| code.trim().parse::<f64>().is_ok());
        let stocks = self.stocks.iter().map(|stock| (&stock.name, &stock.first));
        let globals: Vec<_> = constants.into_iter().map(|(name, code)| (name, code)).chain(stocks).collect();
        let names: String = globals.iter().map(|(name, _)| format!(" {name}")).collect();
        let mut code = format!("; The system dynamics diagram.\nglobals [dt{names}]\n\n");

        code += &format!("to system-dynamics-setup\n  reset-ticks\n  set dt {}\n", self.dt);
        code.extend(globals.iter().map(|(name, first)| format!("  set {name} {first}\n")));
        code += "end\n\n; All flows are worked out before any stock changes.\nto system-dynamics-go\n";
        code.extend(
            self.flows.iter().map(|Flow { name, .. }| format!("  let amount-of-flow-{name} {name}\n")),
        );
        for Stock { name, may_be_negative, .. } in &self.stocks {
            let mut level = name.clone();
            for (end, sign) in [(1, '+'), (0, '-')] {
                let flows = self.flows.iter().filter(|flow| flow.ends[end] == *name);
                level.extend(flows.map(|flow| format!(" {sign} amount-of-flow-{}", flow.name)));
            }
            code += &if *may_be_negative {
                format!("  set {name} {level}\n")
            } else {
                format!("  set {name} max list 0 ({level})\n")
            };
        }
        code += "  tick-advance dt\nend\n\nto system-dynamics-do-plot\n";
        for Stock { name, .. } in &self.stocks {
            code += &format!(
                "  if plot-pen-exists? \"{name}\" [set-current-plot-pen \"{name}\" plotxy ticks {name}]\n"
            );
        }
        code += "end\n";
        let flows = self.flows.iter().map(|flow| (&flow.name, format!("({}\n) * dt", flow.rate)));
        let reporters = flows.chain(formulas.into_iter().map(|(name, code)| (name, code.clone())));
        code.extend(reporters.map(|(name, value)| format!("\nto-report {name}\n  report {value}\nend\n")));
        code
    }
}

impl Model {
    pub(super) fn add_diagram(&mut self, line: usize, diagram: &Diagram) {
        let code = self.excerpt(line, &diagram.code());
        self.code.push(code);
    }
}
