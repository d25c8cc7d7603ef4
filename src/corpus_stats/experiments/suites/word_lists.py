"""The built-in English words of the suites."""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(","))


#: Common in image captions, so that a model trained on SNLI has met them.
NOUNS = _listed(
    """man, woman, boy, girl, child, lady, worker, player, teacher, student, doctor, nurse, chef,
    cook, dancer, singer, artist, musician, runner, swimmer, surfer, skier, cyclist, driver, rider,
    farmer, soldier, officer, tourist, customer, vendor, waiter, waitress, mother, father, sister,
    brother, daughter, son, friend, teenager, toddler, baby, athlete, coach, referee, clown, cowboy,
    fisherman, firefighter, photographer, painter, guitarist, drummer, climber, hiker, bride, groom,
    scientist, mechanic"""
)

#: Each takes "more", not "-er".
ADJECTIVES = _listed(
    """active, adventurous, afraid, aggressive, alert, amused, annoyed, anxious, artistic, athletic,
    attentive, attractive, awake, beautiful, bored, careful, casual, cautious, cheerful, colorful,
    comfortable, competitive, concerned, confident, confused, content, creative, curious, dangerous,
    determined, disappointed, distracted, eager, elegant, embarrassed, energetic, enthusiastic,
    excited, exhausted, experienced, famous, fashionable, festive, flexible, focused, formal,
    frightened, frustrated, graceful, handsome, helpful, important, impressed, intense, interested,
    interesting, joyful, modern, muscular, nervous, patient, peaceful, playful, pleased, popular,
    powerful, prepared, professional, relaxed, religious, romantic, scared, serious, skilled,
    stylish, successful, surprised, talented, tired, traditional, uncomfortable, unusual, upset,
    worried"""
)

#: Nouns for people that captions seldom use. Any that the training data has are dropped.
RARE_NOUNS = _listed(
    """abbot, actuary, admiral, alchemist, alderman, ambassador, anthropologist, apothecary,
    arbitrator, archbishop, archivist, aristocrat, assessor, auditor, bailiff, baron, baroness,
    barrister, benefactor, biographer, bookkeeper, botanist, bureaucrat, cardiologist, cartographer,
    chancellor, chaplain, chieftain, columnist, commodore, concierge, congressman, constable,
    consul, coroner, countess, courtier, curator, deacon, dermatologist, diplomat, duchess,
    economist, emissary, empress, envoy, essayist, executor, financier, friar, geographer,
    governess, heiress, historian, industrialist, innkeeper, jurist, landlady, legislator, linguist,
    lobbyist, locksmith, magistrate, marquis, mathematician, mediator, midwife, monarch,
    neurologist, nobleman, notary, novelist, optician, orator, pathologist, pediatrician,
    philanthropist, philosopher, physicist, playwright, plaintiff, postmaster, prosecutor, provost,
    psychiatrist, rector, registrar, sociologist, solicitor, squire, statesman, statistician,
    sultan, theologian, treasurer, trustee, tycoon, undertaker, vicar, viceroy, zoologist"""
)

PLACES = _listed(
    """in front of us, behind the counter, near the window, on the bench, at the table, by the door,
    in the park, under the tree, next to the car, across the street, on the stage, in the kitchen,
    at the corner, beside the fountain, with the hat, with the red bag, in the blue shirt,
    on the stairs, outside the store, near the water"""
)

#: For the long phrases of Comparisons. None is among PLACES, so the zero-shot phrases stay new.
DETAILS = _listed(
    """with a backpack, with curly hair, with sunglasses, with a green scarf, in a yellow raincoat,
    in the striped sweater, in sandals, in an apron, wearing a helmet, wearing the brown jacket,
    carrying a ladder, carrying an orange box, holding a camera, reading a newspaper,
    pushing a cart, eating an apple"""
)
