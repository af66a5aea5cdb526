use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use mien_model::unstable::project::Location;
use notify::{Config, Event, PollWatcher, RecursiveMode, Watcher};

/// A save is often several events, such as a write and a rename. They are over once it is quiet this long.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Notices that something in a project's folder may have changed. What did is for [`Editor::reload`](super::Editor::reload) to find.
pub struct Watch {
    _watcher: Box<dyn Watcher>,
    has_news: Arc<AtomicBool>,
}

impl Watch {
    pub fn start(location: &Location, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel::<()>();
        let root = location.root.clone();
        let handler = move |event: notify::Result<Event>| {
            if event.is_err() || event.is_ok_and(|event| matters(&event, &root)) {
                sender.send(()).ok();
            }
        };
        let depth = if location.stands_alone { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let watching = |mut watcher: Box<dyn Watcher>| watcher.watch(&location.root, depth).map(|()| watcher);
        let native = notify::recommended_watcher(handler.clone()).and_then(|watcher| watching(Box::new(watcher)));
        // The system's own watches can run out.
        let polling = Config::default().with_poll_interval(Duration::from_millis(500)).with_compare_contents(true);
        let watcher = native.or_else(|_| watching(Box::new(PollWatcher::new(handler, polling)?)))?;

        let has_news = Arc::new(AtomicBool::new(false));
        let flag = has_news.clone();
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                let first = Instant::now();
                while first.elapsed() < LONGEST_WAIT && events.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::Release);
                wake();
            }
        });
        Ok(Self { _watcher: watcher, has_news })
    }

    pub fn take_news(&self) -> bool {
        self.has_news.swap(false, Ordering::AcqRel)
    }
}

/// Reading a file is an event too, and so is all that version control does in its hidden folder.
fn matters(event: &Event, root: &Path) -> bool {
    let is_hidden = |path: &Path| {
        path.strip_prefix(root).is_ok_and(|inner| inner.iter().any(|part| part.to_string_lossy().starts_with('.')))
    };
    !event.kind.is_access() && (event.paths.is_empty() || !event.paths.iter().all(|path| is_hidden(path)))
}
