"""Set phrases in English."""

from domain.languages.cues import Cue

_A = "[a|an|the|some|your] [real|live|actual|human]"
_AGENT = "agent|human|operator|representative|rep|human being|customer service|attendant"
_STAFF = (
    f"{_AGENT}|person|people|someone|manager|supervisor|staff|team|owner|advisor|receptionist|sales|support"
)
_BOT = "[a|an|the|this] (bot|robot|machine|ai|chatbot|bots)"

CUES = {
    Cue.GREETING: """
        hello [there], good (morning|afternoon|evening|day), greetings, 👋, [is] someone there,
        [are] you there, oi, ola, is there someone [there|here]""",
    Cue.THANKS: """
        [many] thanks [a lot|so much|very much|again|anyway] [for your help|for the help|for everything
        |for the info],
        [much] appreciated, [i] appreciate (it|that), 🙏, that (helps|helped)""",
    Cue.SMALL_TALK: f"""
        how are (you|things) [doing] [today], how is (it going|your day), what is up,
        who (are you|is this), what is your name,
        (are you|is this|am i talking to) {_BOT} [or a human|or a person],
        (are you|am i talking to) [a] [real] (human|person|real), (quick|a|one) question, lol, haha,
        nice [to meet you], cool, i see, got it, understood, interesting, (fine|good) and you, 😂, 🤣, 😊,
        😀, 🙂, ❤""",
    Cue.PLEASE: "please",
    Cue.FILLER: """
        well, um, uh, hm, hmm, oh, ah, sorry, excuse me, kind of, sort of, more or less, or so, if possible,
        for now, as i said, mate, man, ish, wow, ugh, omg, geez, jeez, yikes, gosh, meh, tbh,
        if (you can|available|that works|that is ok), at most, in total, all together, altogether, preferably,
        ideally, give or take, i (think|guess|believe|suppose), unfortunately, sadly, honestly,
        (his|her|their) name is, tops""",
    Cue.GOODBYE: """
        bye [for now], see you [later|soon], good night, take care, talk [to you] (later|soon), got to go,
        exit, quit, wrong (chat|person), wrong number sorry, have a (good|nice|great) (day|one|weekend)""",
    Cue.FINISH: "(end|close) [the|this] (chat|conversation), (finish|finalize|wrap) [it] [up]",
    Cue.THAT_IS_ALL: """
        that (is|was|will be) (all|everything), nothing else, i am (done|all set|good), all set""",
    Cue.WAIT: """
        [just] (a|one) (moment|minute|second please|sec|min|mo), just (a|one) second, hold on,
        i am (driving|busy), hang on, wait, brb, give me a (moment|minute|second|sec),
        let me (check|see|look|think|find|ask|get|grab), (i will|ill) (check|think|ask),
        [i] (need|have) to (think|check|ask), (talk|speak|check) (to|with) my,
        (i will|ill) (confirm|decide|let you know|get back to you) [later|tomorrow]""",
    Cue.YES: """
        yes, ok, sure, correct, right, exactly, absolutely, definitely, certainly, of course, indeed, confirm,
        confirmed, perfect, great, agreed, affirmative, alright, all (good|right|correct|fine),
        (looks|sounds|is) (good|fine|great), go ahead, go for it, that is it, that works, spot on, i think so,
        please do, (send|submit) it, submit, proceed, do it, true, 👍, 👌, ✅, ✔, nothing [is] wrong,
        nothing to (change|fix|correct), no (changes|mistakes|errors), book it, that one, i will take it""",
    Cue.FINE: "fine, good, no (problem|worries), (would|will|should) work",
    Cue.NO: """
        no, not, never, negative, not (yet|really|now|quite), no way, i do not think so, of course not,
        neither, none of (these|those|them), 👎, ❌, does not""",
    Cue.SKIP: """
        skip [it|this|that] [one|question], pass, next question,
        (rather|prefer) not [to] [say|share|answer|give|tell], n a,
        do not want to (say|share|answer|give|tell), leave [it|that] (blank|empty|out), not applicable,
        [maybe] later""",
    Cue.DONT_KNOW: """
        (do|can) not (know|remember|recall) [yet], not (sure|certain) [yet], no (idea|clue), have not decided,
        i forgot, maybe, [it] depends, unsure, does not matter, whatever, 🤷, no preference, either [one],
        any one""",
    Cue.HAVE_NOT: "do not have [one|it|any|that], have not got [one|any], none, nothing",
    Cue.REPEAT: """
        repeat [that|the question], say [that] again, come again, pardon, huh, what do you mean,
        (do|did) not (understand|get it|get that), what was (that|the question) [again],
        what did you (say|ask), what are (the|my) (options|choices), where were we, menu, options""",
    Cue.BACK: """
        [go] back [one|a step], [the] previous [question|one|step], undo,
        (change|fix) my (last|previous) answer""",
    Cue.CANCEL: """
        cancel [it|this|that|everything] [the|my] [request|order], stop, abort, i give up,
        (not|no longer) interested [anymore], do not (want|need) (it|this|that) anymore,
        do not want to continue, changed my mind, forget (everything|the whole thing)""",
    Cue.NEVER_MIND: "never mind, forget [about] (it|that), leave it",
    Cue.WRONG: """
        wrong, mistake, typo, mistyped, misspelled, misspelt, change, changed, fix, update, edit,
        correction, correct (my|the), is different, a different, should (be|say), supposed to be,
        outdated, missing, make (it|that), my bad""",
    Cue.RATHER: """
        actually, i (meant|mean), oops, whoops, instead, on second (thought|thoughts), or rather,
        scratch that""",
    Cue.BUT: "but, except, however, although, though, apart from",
    Cue.BECAUSE: "because",
    Cue.HELP: "[some] (help|information|info|assistance) [me]",
    Cue.WANT: """
        want, need, needs, (would|id) (like|love), looking (for|to), interested in, wanted,
        (can|could) (we|i|you) (do|make it|come), how about""",
    Cue.REFUSE: """
        (do|did) not (want|need|ask for|call|transfer), no need [for|to],
        not (about|looking for|interested in), do not""",
    Cue.ALSO: "also, as well, by the way, (another|one more) thing, while i am here",
    Cue.OTHER_SUBJECT: """
        (another|different|a different|new|other|wrong) (subject|topic|request|issue|matter),
        something else, start (over|again), (change|switch) [the] (subject|topic|topics), restart,
        [back to] [the] main menu""",
    Cue.CALL_PERSON: f"""
        (talk|speak|chat|talking|speaking) (to|with) {_A} ({_STAFF}),
        (want|need|get me|give me|is there) {_A} ({_AGENT}),
        (connect|transfer|put) me [through] (to|with) {_A} ({_STAFF}), transfer me,
        (real|live|actual) (person|human|agent|people),
        (do not want|tired of|sick of|enough of|no more|hate) [to talk to|talking to] {_BOT},
        someone [to] call me, call me back, give me a call, (phone|ring) me""",
    Cue.PERSON: f"{_AGENT.replace('|', ',')}, person, someone, manager, supervisor",
    Cue.ASKS_PRICE: """
        how much, what (is|are) (the|your) (price|prices|cost|rate|rates), what (does|would|will) it cost""",
    Cue.ASKS: """
        how (long|does|soon), what (time|are your|is your), where (are you|is your),
        (want|like|wanted|need) to know, (can|could) you tell me""",
    Cue.ASKS_FIRST: """
        what (is|are|do|does|if|kind|should|happens|about|documents|payment), which, who, why,
        how (many|is|are|will), (where|when) (is|are|do|does|can|will|would), is (there|it|the),
        are (there|you), does, any (discount|discounts|fee|fees|warranty|deposit),
        will (you|it|i), do (i|we) (need|have to)""",
    Cue.ASKS_WHETHER: """
        (do|can|could|would) you, (can|could|may) (i|we), is it possible, how (do|can) (i|we),
        wondering (if|whether), (want|like) to know (if|about|more)""",
    Cue.MY_NAME: "my [full] name is, [the] name is, [you can] call me, under the name",
    Cue.THIS_NUMBER: "this (one|number|same number), [the] same (one|number)",
    Cue.I_AM: "i am, this is",
}
