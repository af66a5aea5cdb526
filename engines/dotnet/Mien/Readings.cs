using Mien.Interop;

namespace Mien
{
    /// <summary>What a character is doing: one step of a behaviour.</summary>
    public readonly struct Step
    {
        internal unsafe Step(mien_step step, TextCache texts)
        {
            Id = step.id;
            Action = step.action;
            IsTimed = step.is_timed != 0;
            Seconds = step.seconds;
            DistanceMetres = step.distance_m;
            Target = new Target(
                Character.IfAny(step.target),
                texts.GetIfAny(step.target_place),
                texts.GetIfAny(step.target_group),
                Spot.IfAny(step.has_target_spot, step.target_spot_m));
            Behaviour = texts.GetIfAny(step.behaviour);
            Animation = texts.GetIfAny(step.animation);
            Line = texts.GetIfAny(step.line);
            ChoiceCount = (int)step.choice_count;
            GameAction = texts.GetIfAny(step.game_action);
        }

        /// <summary>
        /// When this changes, drop the old step and start on this one. It holds through saving and restoring.
        /// </summary>
        public ulong Id { get; }

        /// <summary>What it asks of the body.</summary>
        public StepAction Action { get; }

        /// <summary>Whether it ends by itself when its time is up. The game must finish or fail the others.</summary>
        public bool IsTimed { get; }

        /// <summary>How long a timed step lasts, how long to sit, or how long an action's stand-in takes.</summary>
        public double Seconds { get; }

        /// <summary>How near to come, or how far to go.</summary>
        public double DistanceMetres { get; }

        /// <summary>Whom or what it is toward.</summary>
        public Target Target { get; }

        /// <summary>The behaviour that it is a part of. It is null only if there is no step.</summary>
        public string? Behaviour { get; }

        /// <summary>Of that behaviour's animations, the one that suits the character.</summary>
        public string? Animation { get; }

        /// <summary>What is said or asked.</summary>
        public string? Line { get; }

        /// <summary>How many answers it offers. See <see cref="Game.GetChoice"/>.</summary>
        public int ChoiceCount { get; }

        /// <summary>Which of the contract's actions it is, if any. See <see cref="Game.GetArguments"/>.</summary>
        public string? GameAction { get; }
    }

    /// <summary>A value that a step gives to one of the game's actions.</summary>
    public readonly struct Argument
    {
        internal unsafe Argument(mien_argument argument, TextCache texts)
        {
            Name = texts.Get(argument.name);
            Text = texts.GetIfAny(argument.text);
            Number = argument.number;
        }

        /// <summary>Its name in the contract.</summary>
        public string Name { get; }

        /// <summary>Null if it is a number.</summary>
        public string? Text { get; }

        /// <summary>True is 1. It is 0 for a text.</summary>
        public double Number { get; }
    }

    /// <summary>How a character moves and attends, whatever they are doing.</summary>
    public readonly struct Bearing
    {
        internal unsafe Bearing(mien_bearing bearing, TextCache texts)
        {
            MetresPerSecond = bearing.speed_m_per_s;
            AnimationSpeed = bearing.animation_speed;
            PersonalDistanceMetres = bearing.personal_distance_m;
            Approach = bearing.approach;
            Gaze = Character.IfAny(bearing.gaze);
            Conversation = bearing.conversation == 0 ? null : bearing.conversation;
            IsTalking = bearing.is_talking != 0;
            Line = texts.GetIfAny(bearing.line);
        }

        /// <summary>How fast to walk, with the hurry of the step under way.</summary>
        public double MetresPerSecond { get; }

        /// <summary>How fast to play animations; 1 is as they were made.</summary>
        public double AnimationSpeed { get; }

        /// <summary>How far they like to stay from others.</summary>
        public double PersonalDistanceMetres { get; }

        /// <summary>In a conversation, from -1 to 1: a step back from the others, or a step toward them.</summary>
        public double Approach { get; }

        /// <summary>Whose eyes they look at, or null while they look away.</summary>
        public Character? Gaze { get; }

        /// <summary>The same number for all who are in one conversation.</summary>
        public ulong? Conversation { get; }

        /// <summary>Whether it is their turn to speak.</summary>
        public bool IsTalking { get; }

        /// <summary>What they are saying.</summary>
        public string? Line { get; }
    }

    /// <summary>An event that a character's rule or behaviour has sent, such as a blow for the game to deal.</summary>
    public readonly struct SentEvent
    {
        internal unsafe SentEvent(mien_event sent, TextCache texts)
        {
            Name = texts.Get(sent.name);
            Actor = Character.IfAny(sent.actor);
            Target = Character.IfAny(sent.target);
            Strength = sent.strength;
            At = Spot.IfAny(sent.has_spot, sent.spot_m);
        }

        /// <summary>Its name in the project.</summary>
        public string Name { get; }

        /// <summary>Who sent it.</summary>
        public Character? Actor { get; }

        /// <summary>Whom it is aimed at.</summary>
        public Character? Target { get; }

        /// <summary>An ordinary one is 1.</summary>
        public double Strength { get; }

        /// <summary>Where one that has no actor happened, unless that was everywhere.</summary>
        public Spot? At { get; }
    }

    /// <summary>A line that a character begins to say.</summary>
    public readonly struct Line
    {
        internal unsafe Line(mien_line line, TextCache texts)
        {
            Speaker = new Character(line.speaker);
            Text = texts.Get(line.text);
            Id = texts.Get(line.id);
        }

        /// <summary>Who says it.</summary>
        public Character Speaker { get; }

        /// <summary>With its names and values filled in.</summary>
        public string Text { get; }

        /// <summary>The id by which a translation or a recorded voice knows it.</summary>
        public string Id { get; }
    }

    /// <summary>One output of a controller: a posture's or a gesture's weight, or one of the project's own.</summary>
    public readonly struct Weight
    {
        internal unsafe Weight(mien_weight weight, TextCache texts)
        {
            Name = texts.Get(weight.name);
            Value = weight.value;
        }

        /// <summary>The output's name.</summary>
        public string Name { get; }

        /// <summary>Its value now.</summary>
        public double Value { get; }
    }
}
