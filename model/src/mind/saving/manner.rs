use smallvec::SmallVec;

use super::goals::if_any;
use crate::controller::Signals;
use crate::ids::{Name, PersonId};
use crate::mind::gaze::Gaze;
use crate::mind::manner::Manner;
use crate::mind::regard::Regard;
use crate::mind::speech::Talk;
use crate::mind::stance::Stance;
use crate::profile::{Cause, Layer, Stack};
use crate::saved;
use crate::scene::Scene;
use crate::time::LATEST;

impl Manner {
    pub(super) fn saved(&self, scene: &Scene, me: PersonId) -> saved::Manner {
        let Self {
            stack,
            regards,
            focus,
            gaze,
            talk,
            stance,
            carriage,
            animation,
            last_position_m,
            speed_m_per_s,
            stream,
        } = self;
        let name = |person: Option<PersonId>| person.map(|person| scene.people.name(person).clone());
        let regard = |regard: &Regard| saved::Regard {
            other: name(regard.other),
            is_interaction: regard.is_interaction,
            signals: scene.controller(me).map(|controller| regard.signals.saved(controller)).unwrap_or_default(),
            gaze_share: regard.gaze_share,
            owed_s: regard.owed_s,
        };
        saved::Manner {
            profiles: stack.layers().iter().map(|layer| saved_layer(layer, scene)).collect(),
            regards: regards.iter().map(regard).collect(),
            focus: *focus as u32,
            gaze: saved::Gaze {
                at: name(gaze.at),
                since: gaze.since,
                until: gaze.until,
                patience: gaze.patience,
                halo: gaze.halo,
                draws: gaze.stream.clone(),
            },
            talk: saved::Talk {
                conversation: talk.conversation,
                line: talk.line.clone(),
                turn: talk.turn,
                step_began: talk.step_began,
                has_met: talk.has_met,
                speaking: talk.speaking.map(|(to, until)| (name(to), until)),
                // The rest of the `TalkIntent` is recomputed before anything reads it.
                is_saying: stance.is_saying,
                takes_turns: stance.takes_turns,
            },
            carriage: carriage.saved(&scene.program.motions),
            animation: animation.map(|id| scene.program.motions.name(id).clone()),
            last_position_m: last_position_m.map(Into::into),
            speed_m_per_s: *speed_m_per_s,
            draws: stream.clone(),
        }
    }

    pub(super) fn restore(&mut self, saved: &saved::Manner, scene: &Scene, me: PersonId) {
        let (program, saved::Manner { gaze, talk, .. }) = (&scene.program, saved);
        let person = |name: &Option<Name>| scene.people.id(name.as_ref()?);
        let regard = |regard: &saved::Regard| {
            Some(Regard {
                other: if_any(&regard.other, |name| scene.people.id(name))?,
                is_interaction: regard.is_interaction,
                signals: scene
                    .controller(me)
                    .map(|controller| Signals::restored(&regard.signals, controller))
                    .unwrap_or_default(),
                gaze_share: regard.gaze_share.clamp(0.0, 1.0),
                owed_s: regard.owed_s,
            })
        };
        let regards: SmallVec<_> = saved.regards.iter().filter_map(regard).collect();
        if !regards.is_empty() {
            (self.focus, self.regards) = ((saved.focus as usize).min(regards.len() - 1), regards);
        }
        self.stack =
            Stack::of(saved.profiles.iter().filter_map(|layer| restored_layer(layer, scene, me)), &program.profiles);
        self.gaze = Gaze {
            at: person(&gaze.at),
            since: gaze.since.min(LATEST),
            until: gaze.until,
            patience: gaze.patience.min(LATEST),
            halo: gaze.halo,
            stream: gaze.draws.clone(),
        };
        self.talk = Talk {
            conversation: talk.conversation,
            line: talk.line.clone(),
            turn: talk.turn,
            step_began: talk.step_began.min(LATEST),
            has_met: talk.has_met,
            typed: Vec::new(),
            speaking: talk.speaking.as_ref().map(|(to, until)| (person(to), *until)),
        };
        self.stance = Stance { is_saying: talk.is_saying, takes_turns: talk.takes_turns, ..Stance::default() };
        self.carriage.restore(&saved.carriage, &program.motions);
        self.animation = saved.animation.as_ref().and_then(|name| program.motions.id(name));
        self.last_position_m = saved.last_position_m.map(Into::into);
        (self.speed_m_per_s, self.stream) = (saved.speed_m_per_s, saved.draws.clone());
    }
}

fn saved_layer(&Layer { profile, cause, is_off, ticks_left }: &Layer, scene: &Scene) -> saved::Layer {
    let cause = match cause {
        Cause::Main => saved::Cause::Main,
        Cause::Person(other) => saved::Cause::Person(scene.people.name(other).clone()),
        Cause::Situation(id) => saved::Cause::Situation(scene.scenario.situations.name(id).clone()),
        Cause::Conversation => saved::Cause::Conversation,
        Cause::Rule => saved::Cause::Rule,
        Cause::User => saved::Cause::User,
    };
    saved::Layer { profile: scene.program.profiles.name(profile).clone(), cause, is_off, ticks_left }
}

fn restored_layer(saved: &saved::Layer, scene: &Scene, me: PersonId) -> Option<Layer> {
    let cause = match &saved.cause {
        saved::Cause::Main => Cause::Main,
        saved::Cause::Person(other) => Cause::Person(scene.people.id(other)?),
        saved::Cause::Situation(name) => Cause::Situation(scene.scenario.situations.id(name)?),
        saved::Cause::Conversation => Cause::Conversation,
        saved::Cause::Rule => Cause::Rule,
        saved::Cause::User => Cause::User,
    };
    let profile =
        if cause == Cause::Main { scene.demeanour(me).profile } else { scene.program.profiles.id(&saved.profile) };
    Some(Layer { profile: profile?, cause, is_off: saved.is_off, ticks_left: saved.ticks_left })
}
