//! Asks which encoding a file that is not UTF-8 was saved in.

use egui::Ui;
use encoding_rs::Encoding;
use mien_widgets::controls::{NamePicker, row};

const ENCODINGS: [(&str, &Encoding); 18] = [
    ("Western European", encoding_rs::WINDOWS_1252),
    ("Western European, Mac", encoding_rs::MACINTOSH),
    ("Central European", encoding_rs::WINDOWS_1250),
    ("Cyrillic", encoding_rs::WINDOWS_1251),
    ("Cyrillic", encoding_rs::KOI8_R),
    ("Greek", encoding_rs::WINDOWS_1253),
    ("Turkish", encoding_rs::WINDOWS_1254),
    ("Hebrew", encoding_rs::WINDOWS_1255),
    ("Arabic", encoding_rs::WINDOWS_1256),
    ("Baltic", encoding_rs::WINDOWS_1257),
    ("Vietnamese", encoding_rs::WINDOWS_1258),
    ("Thai", encoding_rs::WINDOWS_874),
    ("Japanese", encoding_rs::SHIFT_JIS),
    ("Simplified Chinese", encoding_rs::GBK),
    ("Traditional Chinese", encoding_rs::BIG5),
    ("Korean", encoding_rs::EUC_KR),
    ("Unicode", encoding_rs::UTF_16LE),
    ("Unicode", encoding_rs::UTF_16BE),
];

/// A row labelled "Encoding", in which none stands for UTF-8. Returns whether the choice changed.
pub fn choose(ui: &mut Ui, chosen: &mut Option<&'static Encoding>) -> bool {
    let names = ENCODINGS.map(|(script, encoding)| format!("{script} ({})", encoding.name()));
    let current = ENCODINGS.iter().position(|&(_, encoding)| Some(encoding) == *chosen);
    let picker = NamePicker::new("Encoding", current.map(|index| names[index].as_str())).allow_none("UTF-8");
    let Some(pick) = row(ui, "Encoding", |ui| picker.show(ui, &names)) else { return false };
    let index = pick.into_name().and_then(|picked| names.iter().position(|name| *name == picked));
    *chosen = index.map(|index| ENCODINGS[index].1);
    true
}
