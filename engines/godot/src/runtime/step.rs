use std::rc::{Rc, Weak};

use godot::prelude::*;
use mien_model::host::{Action, Argument, Error, Game, Step, StepId, Target};

use super::member::Member;
use super::session::Session;
use crate::engine::{is_main_thread, label, strings};
use crate::scene::space::from_mien;

/// One step of a character's behaviour, such as a walk, a line or one of the game's own actions.
///
/// The signals `step_started` and `action_started` give one. To carry it out yourself, call [method accept] before any
/// `await`, and later [method finish] or [method fail]. An action that nobody accepts or ends is left to its stand-in.
///
/// ```gdscript
/// func _on_action_started(step: MienStep) -> void:
///     if step.action == "open_door":
///         step.accept()
///         await door.open()
///         step.finish("opened")
/// ```
#[derive(GodotClass)]
#[class(no_init)]
pub struct MienStep {
    /// The [MienCharacter] whose step it is.
    #[var(no_set)]
    character: Option<Gd<Node>>,
    /// The behaviour that it is a part of.
    #[var(no_set)]
    behaviour: GString,
    /// One of `stand`, `face`, `say`, `ask`, `converse`, `go_to`, `go_away`, `wander`, `sit`, `leave` and `action`.
    #[var(no_set)]
    kind: GString,
    /// The name of the game's action, if [member kind] is `action`.
    #[var(no_set)]
    action: GString,
    /// The action's arguments by name: numbers and strings.
    #[var(no_set)]
    arguments: VarDictionary,
    /// Whom or what it is toward: a [MienCharacter], a global position, the name of a place or a group, or `null`.
    #[var(no_set)]
    target: Variant,
    /// Of the behaviour's animations, the one that suits the character.
    #[var(no_set)]
    animation: GString,
    /// How long a timed step lasts, how long to sit, or how long an action's stand-in takes.
    #[var(no_set)]
    seconds: f64,
    /// How near to come, or how far to go, in metres.
    #[var(no_set)]
    distance: f64,
    /// What is said or asked.
    #[var(no_set)]
    line: GString,
    /// The answers to a question. See [method MienCharacter.answer].
    #[var(no_set)]
    choices: PackedStringArray,
    id: StepId,
    member: Rc<Member>,
    session: Weak<Session>,
}

#[godot_api]
impl MienStep {
    /// Says that your script carries this step out. A walk is then yours to make, and an action gets no stand-in.
    #[func]
    fn accept(&self) {
        if self.is_current() {
            self.member.accepted.set(Some(self.id));
        }
        self.warn_if_misused();
    }

    /// Reports that the step is done. An action with several results needs one of them. If the character has gone on to
    /// another step, it does nothing.
    #[func]
    fn finish(&self, #[opt(default = "")] result: GString) {
        let (handle, result) = (self.member.handle.get(), result.to_string());
        self.end(|game| match result.is_empty() {
            true => game.finish(handle, self.id),
            false => game.finish_with(handle, self.id, &result),
        });
    }

    /// Reports that the step cannot be done. The character gives up its goal, unless its machine catches the failure.
    /// One of an action's results may say why.
    #[func]
    fn fail(&self, #[opt(default = "")] result: GString) {
        let (handle, result) = (self.member.handle.get(), result.to_string());
        self.end(|game| match result.is_empty() {
            true => game.fail(handle, self.id),
            false => game.fail_with(handle, self.id, &result),
        });
    }

    /// Whether the character is still on this step. An event may interrupt it at any time.
    #[func]
    fn is_current(&self) -> bool {
        let is_same =
            |game: &mut Game| game.step(self.member.handle.get()).is_ok_and(|it| it.is_some_and(|it| it.id == self.id));
        is_main_thread()
            && self.member.is_present.get()
            && self.session.upgrade().is_some_and(|session| session.with(is_same))
    }
}

impl MienStep {
    /// The step that a member is on.
    pub fn current(session: &Rc<Session>, member: &Rc<Member>) -> Option<Gd<Self>> {
        let step = session.with(|game| Some(Self::new(&game.step(member.handle.get()).ok()??, session, member)));
        step.map(Gd::from_object)
    }

    fn new(step: &Step<'_>, session: &Rc<Session>, member: &Rc<Member>) -> Self {
        let mut arguments = VarDictionary::new();
        for (name, argument) in step.arguments() {
            match argument {
                Argument::Number(number) => arguments.set(name, number),
                Argument::Text(text) => arguments.set(name, text),
                _ => {}
            }
        }
        let target = match step.target {
            Some(Target::Character(other)) => session.node_of(Some(other)),
            Some(Target::Place(name) | Target::Group(name)) => name.to_variant(),
            Some(Target::Spot(spot)) => {
                member.body.space().to_godot(from_mien(spot.position_m(), member.placement.get().position.y))
            }
            _ => Variant::nil(),
        };
        Self {
            character: Some(member.node.clone()),
            behaviour: step.behaviour.into(),
            kind: kind(step.action).into(),
            action: step.game_action.unwrap_or_default().into(),
            arguments,
            target,
            animation: step.animation.unwrap_or_default().into(),
            seconds: step.seconds,
            distance: step.distance_m,
            line: step.line.unwrap_or_default().into(),
            choices: strings(step.choices()),
            id: step.id,
            member: Rc::clone(member),
            session: Rc::downgrade(session),
        }
    }

    fn end(&self, call: impl FnOnce(&mut Game) -> Result<(), Error>) {
        self.warn_if_misused();
        let Some(session) = self.session.upgrade().filter(|_| self.is_current()) else { return };
        if session.attempt(&self.member.node, call).is_some() {
            self.member.accepted.set(Some(self.id));
        }
    }

    fn warn_if_misused(&self) {
        if !is_main_thread() {
            godot_error!("MienStep: It was called on another thread. Use call_deferred().");
        } else if self.member.stood_in.get() == Some(self.id) {
            self.member.stood_in.set(None);
            godot_warn!(
                "{}: The action \"{}\" was left to its stand-in. Call accept() on its step before any await.",
                label(&self.member.node),
                self.action
            );
        }
    }
}

pub fn kind(action: Action) -> &'static str {
    match action {
        Action::Stand => "stand",
        Action::Face => "face",
        Action::Say => "say",
        Action::Ask => "ask",
        Action::Converse => "converse",
        Action::GoTo => "go_to",
        Action::GoAway => "go_away",
        Action::Wander => "wander",
        Action::Sit => "sit",
        Action::Leave => "leave",
        Action::Game => "action",
        _ => "",
    }
}
