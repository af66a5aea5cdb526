//! However a file is damaged, it is refused with a place, or gives a machine without errors that can be exported.

use std::panic::catch_unwind;

use mien_base::random::Rng;
use mien_interop::diagrams::{ExportFormat, ImportError, export};
use mien_program::defs::AssumedScope;

use super::{ONLY, chains, graphs, matrices, plantuml, program_of, scxml, try_import};

const CASES: u64 = 10_000;
const PIECES: &str = "\" { } [ ] ( ) < > | ; : ::: \n \r \\ % %% # & @{ é （ ％ -- --> -> [*] note end state subgraph \
    1e999 -1 0 99999999999999999999 ``` --- + , = init accDescr /* \u{a0} \"note\" \"\" #0; \
    ' /' !define @enduml [H] <<start>> </state> <state> \t total p=0.5 lhead=cluster_x";

fn damaged(text: &str, dice: &mut Rng) -> String {
    let (mut text, pieces) = (text.to_owned(), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..=dice.below(4) {
        let mut range = || {
            let start = text.floor_char_boundary(dice.below(text.len() + 1));
            start..text.floor_char_boundary(start + dice.below(3) * dice.below(12))
        };
        let (hole, other) = (range(), text[range()].to_owned());
        text.replace_range(hole, if dice.below(3) == 0 { &other } else { pieces[dice.below(pieces.len())] });
    }
    text
}

fn is_imported(text: &str, labels: &str, format: ExportFormat) -> bool {
    match try_import(text, Some(labels)) {
        Ok(imported) => {
            let program = &*program_of(&imported.text);
            let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values: &[] };
            assert_eq!(program.machines[ONLY].states.len(), imported.states);
            assert!(export(ONLY, &scope, format).is_ok());
            true
        }
        Err(error) => {
            assert!(matches!(error, ImportError::Faulty(problems) if problems.iter().any(|it| it.is_error())));
            false
        }
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let page = format!("Text\n```mermaid\n{}```\n", graphs::NESTED);
    let diagrams = [
        graphs::NESTED,
        graphs::FLOWCHART,
        graphs::DOT,
        graphs::CLUSTERS,
        &page,
        plantuml::GUARD,
        scxml::GUARD,
        matrices::MOODS,
    ]
    .map(|text| [text, ""]);
    let files = [&diagrams[..], &[chains::PRISM, chains::STORM]].concat();
    let mut imported = 0;
    for seed in 0..CASES {
        let mut dice = Rng::new(seed, &["foreign"]);
        let mut file = files[dice.below(files.len())].map(str::to_owned);
        let part = usize::from(!file[1].is_empty() && dice.below(2) == 0);
        file[part] = damaged(&file[part], &mut dice);
        let outcome = catch_unwind(|| is_imported(&file[0], &file[1], ExportFormat::ALL[seed as usize % 4]));
        imported += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {file:?}")));
    }
    assert!(CASES / 10 < imported && imported < CASES * 9 / 10, "{imported} were imported");
}
