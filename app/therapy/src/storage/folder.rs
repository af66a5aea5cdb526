use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::cipher::ClientKey;
use super::private;
use crate::error::{RecordError, at};

const EXTENSION: &str = ".sealed";
const CHUNK_BYTES: usize = 1 << 16;

/// A file's lines, each in its place. One that does not decrypt is `None`.
pub type Lines = Vec<Option<Vec<u8>>>;

/// A client's or a visit's folder. With a key its files are encrypted, and with none they are as format 1 wrote them.
#[derive(Clone, Debug, Default)]
pub struct RecordFolder {
    path: PathBuf,
    key: Option<ClientKey>,
}

/// Writes a stream, such as a recording, into a file of the folder.
pub struct StreamWriter {
    file: File,
    folder: RecordFolder,
    name: String,
    lines: usize,
}

/// Any bytes, as the lines of an encrypted file.
pub fn chunks(bytes: &[u8]) -> Lines {
    bytes.chunks(CHUNK_BYTES).map(|chunk| Some(chunk.to_vec())).collect()
}

impl RecordFolder {
    pub fn new(path: PathBuf, key: Option<ClientKey>) -> Self {
        Self { path, key }
    }

    /// Another folder under the same key.
    pub fn at(&self, path: PathBuf) -> Self {
        Self { path, key: self.key.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> &str {
        private::name_of(&self.path)
    }

    pub fn is_encrypted(&self) -> bool {
        self.key.is_some()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}{}", if self.is_encrypted() { EXTENSION } else { "" }))
    }

    /// Of the encrypted files, as the other methods take them.
    pub fn file_names(&self) -> Vec<String> {
        let paths = private::entries(&self.path);
        paths.iter().filter_map(|path| private::name_of(path).strip_suffix(EXTENSION)).map(str::to_owned).collect()
    }

    /// The bytes that a file holds for these lines, of which the first has the index `first`.
    pub fn encode(&self, name: &str, first: usize, lines: &[Option<Vec<u8>>]) -> Vec<u8> {
        let (mut bytes, file) = (Vec::new(), format!("{}/{name}", self.name()));
        for (index, line) in (first..).zip(lines) {
            // The blank line keeps a damaged line ending from costing two lines.
            match (&self.key, line) {
                (Some(key), Some(line)) => bytes.extend(format!("\n{}\n", key.seal(&file, index, line)).bytes()),
                (None, Some(line)) => bytes.extend(line.iter().chain(b"\n")),
                (_, None) => bytes.extend(format!("\n{index} lost\n").bytes()),
            }
        }
        bytes
    }

    pub fn decode(&self, name: &str, bytes: &[u8]) -> Lines {
        let stored = bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let Some(key) = &self.key else { return stored.map(|line| Some(line.to_vec())).collect() };
        let (mut lines, mut damaged_at_end, file) = (Lines::new(), 0, format!("{}/{name}", self.name()));
        for line in stored {
            match key.open(&file, line.strip_suffix(b"\r").unwrap_or(line)) {
                Some((index, plain)) => {
                    lines.resize(lines.len().max(index + 1), None);
                    (lines[index], damaged_at_end) = (Some(plain), 0);
                }
                None => damaged_at_end += 1,
            }
        }
        lines.resize(lines.len() + damaged_at_end, None);
        lines
    }

    pub fn read_lines(&self, name: &str) -> Result<Lines, RecordError> {
        private::read(&self.file(name)).map(|bytes| self.decode(name, &bytes))
    }

    pub fn write_lines(&self, name: &str, lines: &[Option<Vec<u8>>]) -> Result<(), RecordError> {
        private::write(&self.file(name), &self.encode(name, 0, lines))
    }

    pub fn append_lines(&self, name: &str, first: usize, lines: &[Option<Vec<u8>>]) -> Result<(), RecordError> {
        let path = self.file(name);
        let mut file = private::options().append(true).open(&path).map_err(at(&path))?;
        file.write_all(&self.encode(name, first, lines)).and_then(|()| file.sync_data()).map_err(at(&path))
    }

    /// Gives a stream up to its first damage, and whether that is all of it.
    pub fn read_stream(&self, name: &str) -> Result<(Vec<u8>, bool), RecordError> {
        if !self.is_encrypted() {
            return private::read(&self.file(name)).map(|bytes| (bytes, true));
        }
        let lines = self.read_lines(name)?;
        let is_whole = lines.iter().all(Option::is_some);
        Ok((lines.into_iter().map_while(|line| line).collect::<Vec<_>>().concat(), is_whole))
    }

    /// `file` is, or is about to be renamed to, the folder's file of this name.
    pub fn stream_writer(&self, name: &str, file: File) -> StreamWriter {
        StreamWriter { file, folder: self.clone(), name: name.to_owned(), lines: 0 }
    }
}

impl StreamWriter {
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }
}

/// Each write becomes a line, so wrap it in a `BufWriter`.
impl Write for StreamWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.folder.is_encrypted() {
            return self.file.write(bytes);
        }
        self.file.write_all(&self.folder.encode(&self.name, self.lines, &[Some(bytes.to_vec())]))?;
        self.lines += 1;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
