use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use mien_base::limits;

use crate::diagnostic::{Problem, Span, capitalised, quoted};
use crate::{Content, JsonNode, Member, Object};

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads JSON with comments and trailing commas. Gives no tree where the text is too broken to have one.
pub fn parse(text: &str, problems: &mut Vec<Problem>) -> Option<JsonNode> {
    let mut parser = JsonParser { scanner: Scanner::new(text, &STRICT), token: None, previous_end: 0, problems };
    parser.document().map_err(|problem| parser.problems.push(problem)).ok()
}

struct JsonParser<'a> {
    scanner: Scanner<'a>,
    token: Option<Token<'a>>,
    previous_end: usize,
    problems: &'a mut Vec<Problem>,
}

impl JsonParser<'_> {
    fn document(&mut self) -> Result<JsonNode, Problem> {
        self.advance()?;
        if self.token.is_none() {
            return Err(Problem::error(Span::default(), "The file is empty", "Start it with {\"format\": 1}."));
        }
        let root = self.value(0)?;
        match self.token {
            None => Ok(root),
            Some(_) => Err(self.unexpected("the end of the file", "Remove it, or the bracket that closes too early.")),
        }
    }

    fn advance(&mut self) -> Result<(), Problem> {
        self.previous_end = self.scanner.token_end();
        loop {
            self.token = self.scanner.scan().map_err(|error| {
                let span = Span::new(error.range().start..error.range().end);
                if self.scanner.file_text().get(span.start as usize..).is_some_and(|rest| rest.starts_with("<<<<<<<")) {
                    let remedy = "Keep one of the two versions, and remove the marker lines.";
                    return Problem::error(span, "The file holds a merge conflict", remedy);
                }
                let remedy = "Write text in straight double quotes, with \\\\ for a backslash, and numbers like 0.5.";
                Problem::error(span, capitalised(&error.kind().to_string()), remedy)
            })?;
            if !matches!(self.token, Some(Token::CommentLine(_) | Token::CommentBlock(_))) {
                return Ok(());
            }
        }
    }

    fn span(&self) -> Span {
        Span::new(self.scanner.token_start()..self.scanner.token_end())
    }

    fn unexpected(&self, wanted: &str, remedy: &str) -> Problem {
        if self.token.is_none() {
            let cause = format!("The file ends where {wanted} should follow");
            let end = Span::new(self.previous_end..self.previous_end);
            return Problem::error(end, cause, "Finish it, and close every bracket.");
        }
        let found = quoted(self.scanner.file_text().get(self.span().range()).unwrap_or_default().trim_matches('"'));
        Problem::error(self.span(), format!("Expected {wanted}, but found {found}"), remedy)
    }

    fn value(&mut self, depth: usize) -> Result<JsonNode, Problem> {
        let start = self.span().start;
        let content = match &self.token {
            Some(Token::OpenBrace | Token::OpenBracket) if depth >= limits::NESTING => {
                let cause = format!("Brackets nest deeper than the limit of {}", limits::NESTING);
                return Err(Problem::error(self.span(), cause, "Flatten this value."));
            }
            Some(Token::OpenBrace) => Content::Object(self.object(depth)?),
            Some(Token::OpenBracket) => {
                Content::List(self.sequence(&Token::CloseBracket, |parser| parser.value(depth + 1))?.into())
            }
            Some(Token::String(text)) => Content::Text((**text).into()),
            Some(Token::Boolean(truth)) => Content::Truth(*truth),
            Some(Token::Null) => Content::Null,
            Some(Token::Number(digits)) => Content::Number(self.number(digits)),
            _ => return Err(self.unexpected("a value", "Write a number, true, false, or text in double quotes.")),
        };
        let end = self.span().end;
        self.advance()?;
        Ok(JsonNode { span: Span { start, end }, content })
    }

    fn number(&mut self, digits: &str) -> f64 {
        digits.parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or_else(|| {
            self.problems.push(Problem::error(self.span(), "This number is too large", "Use a smaller one."));
            0.0
        })
    }

    fn object(&mut self, depth: usize) -> Result<Object, Problem> {
        let object = Object::new(self.sequence(&Token::CloseBrace, |parser| parser.member(depth))?);
        for (index, member) in object.members().iter().enumerate() {
            if object.position(&member.key) != Some(index) {
                let cause = format!("Duplicate key {}", quoted(&member.key));
                self.problems.push(Problem::error(member.key_span, cause, "Rename or remove one of the two."));
            }
        }
        Ok(object)
    }

    fn member(&mut self, depth: usize) -> Result<Member, Problem> {
        let Some(Token::String(key)) = &self.token else {
            let remedy = match self.token {
                Some(Token::Number(_)) => "If this is a decimal comma, write a point instead.",
                _ => "Put the name in double quotes.",
            };
            return Err(self.unexpected("a name", remedy));
        };
        let (key, key_span) = ((**key).into(), self.span());
        self.advance()?;
        if self.token != Some(Token::Colon) {
            return Err(self.unexpected("a colon", "Put a colon between the name and its value."));
        }
        self.advance()?;
        Ok(Member { key, key_span, value: self.value(depth + 1)? })
    }

    /// Reads items up to the closing bracket, and stops on it.
    fn sequence<T>(
        &mut self,
        close: &Token<'_>,
        mut item: impl FnMut(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = Vec::new();
        self.advance()?;
        while self.token.as_ref() != Some(close) {
            items.push(item(self)?);
            match &self.token {
                Some(Token::Comma) => self.advance()?,
                Some(token) if token == close => {}
                _ => {
                    let wanted = format!("a comma or {}", close.as_str());
                    return Err(self.unexpected(&wanted, "Add the missing comma or bracket before it."));
                }
            }
        }
        Ok(items)
    }
}
