"""Common words by how they are used: words, like words to stand in for them, and frames."""

_CLASSES = (
    (
        "outside outdoors inside indoors home alone together here away nearby",
        "upstairs abroad downtown overseas",
        ("The {official} works {word}.", "The {official} from {town} dines {word}."),
    ),
    (
        "sleeping sitting eating standing walking running swimming driving watching playing "
        "waiting riding dancing singing cooking reading talking napping resting laughing crying "
        "flying shopping moving working jumping smiling relaxing asleep awake",
        "typing knitting whistling sketching yawning humming",
        ("The {official} is {word}.", "The {official} from {town} was {word}."),
    ),
    (
        "sleeps sits eats stands walks runs swims drives plays waits dances sings cooks reads",
        "knits whistles sketches hums",
        ("The {official} often {word}.", "The {official} from {town} {word} daily."),
    ),
    (
        "tall sad happy young old naked funny angry tired short married hungry famous nice bored",
        "polite punctual thrifty modest stubborn",
        ("The {official} is {word}.", "The {official} from {town} was {word}."),
    ),
    (
        "red blue green black white yellow empty new big small large little huge",
        "beige ornate rustic sturdy",
        ("The {building} is {word}.", "The {building} in {town} is {word}."),
    ),
    (
        "man woman person human boy girl child lady guy kid friend mother father sister brother",
        "tourist pilgrim pensioner courier",
        ("One {word} wrote to the {official}.", "One {word} from {town} toured the {building}."),
    ),
    (
        "men women people humans boys girls children kids friends sisters brothers siblings",
        "tourists pilgrims pensioners couriers",
        ("Some {word} wrote to the {official}.", "Some {word} from {town} toured the {building}."),
    ),
    (
        "cat dog animal bed couch tv car ball instrument house pizza",
        "clock lantern tortoise canoe",
        ("The {official} bought one {word}.", "The {official} from {town} sold the {word}."),
    ),
    (
        "cats dogs animals cars",
        "clocks lanterns tortoises canoes",
        ("The {official} collects {word}.", "The {official} from {town} sells {word}."),
    ),
    (
        "competition game race vacation party contest tournament birthday",
        "seminar auction banquet audit",
        ("The {official} enjoyed the {word}.", "The {word} in {town} pleased the {official}."),
    ),
    (
        "nobody someone somebody everyone noone",
        "everybody somebody",
        ("{word} admires the {building}.", "{word} in {town} trusts the {official}."),
    ),
    (
        "nothing something everything",
        "plenty little",
        ("The {official} remembers {word}.", "The {official} learned {word} in {town}."),
    ),
    (
        "never always only just also",
        "often usually sometimes",
        ("The {official} {word} visits {town}.", "The {official} {word} praises the {building}."),
    ),
    ("not n't", "also still", ("The {building} is {word} {quality}.",)),
    ("'s", "seems looks", ("The {building} {word} {quality}.",)),
    ("'re", "seem look", ("They {word} fond of the {building}.",)),
    ("'m", "feel remain", ("I {word} fond of the {building}.",)),
    ("'ve", "once recently", ("They {word} toured the {building}.",)),
    ("'ll 'd", "might could", ("They {word} tour the {building}.",)),
    (
        "no some two three many all both",
        "several five",
        ("{word} {building} owners met in {town}.",),
    ),
    ("a the", "one this", ("{word} {building} opened in {town}.",)),
    ("his her their", "our my", ("The {official} found {word} passport.",)),
    ("first last favorite", "ninth usual", ("The {official} took the {word} ferry.",)),
    ("is was", "seems looks", ("The {building} {word} {quality}.",)),
    ("are were", "seem look", ("The shops in {town} {word} {quality}.",)),
    ("has", "needs lacks", ("The {building} {word} one {part}.",)),
    (
        "there",
        "here",
        ("{word} is one {building} that deserves a visit.", "The {official} once lived {word}."),
    ),
    ("to", "from via", ("The {official} flew {word} {town}.", "The parcel came {word} {town}.")),
    ("for with", "beside under", ("The {official} works {word} the mayor of {town}.",)),
    ("about on", "concerning regarding", ("The {official} wrote a report {word} {town}.",)),
    (
        "near at in by behind",
        "beside opposite beyond",
        (
            "The {official} lives {word} the {building}.",
            "The {official} parked {word} the {building}.",
        ),
    ),
    ("after before", "until during", ("The {official} stayed in {town} {word} the audit.",)),
    ("because and but", "while although", ("The {official} left {word} the {building} closed.",)),
)

#: Any other word or phrase is quoted, which is good English whatever its part of speech.
QUOTED = (
    """maple velvet copper amber lantern harbor pebble walnut cobalt linen anchor meadow saddle
    barley quartz timber compass thimble canvas juniper gravel ladle oxide parcel""".split(),
    ('The password of the {building} is "{word}".', 'The {official} wrote "{word}" in the margin.'),
)
USES = {word: (like.split(), frames) for words, like, frames in _CLASSES for word in words.split()}
