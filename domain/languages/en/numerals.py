"""Numbers in English, and what they count."""

from domain.languages.lexicon import numbered, words
from domain.languages.tables import Measure, Numerals

NUMERALS = Numerals(
    numbers=numbered("""
        zero|none one two|couple three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen
    """)
    | numbered("twenty thirty forty|fourty fifty sixty seventy eighty ninety", 20, 10),
    scales={"dozen": 12, "hundred": 100, "trillion": 10**12}
    | dict.fromkeys(("thousand", "k", "grand"), 10**3)
    | dict.fromkeys(("million", "mil"), 10**6)
    | dict.fromkeys(("billion", "bn"), 10**9),
    suffixes=words("k mil bn"),
    ordinals=numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1) | {"last": 0},
    decimal_mark=".",
    point=words("point"),
    half=words("half"),
    joints=words("and a"),
    cents=words("cent cents pence"),
    minus=words("minus negative"),
    ones=words("one"),
    how_many=words("many"),
    counts=words("number quantity total size"),
    money=Measure(
        asked_by=words("""
            dollars pounds euros budget price amount spend income pay cost salary rent bill value loan
        """),
        units=words("dollar dollars pound pounds euro euros quid"),
    ),
    paying=words("pay paying paid earn spend"),
    measures=(
        Measure(asked_by=words("floor"), units=words("st nd rd th floor")),
        Measure(asked_by=words("age old"), units=words("year years yrs yr yo")),
        Measure(asked_by=words("area square footage"), units=words("sq sqft square ft feet foot")),
        Measure(asked_by=words("weight weigh"), units=words("lb lbs pounds kg kilos")),
        Measure(asked_by=words("mileage distance far"), units=words("miles km")),
        Measure(asked_by=words("nights"), units=words("night nights")),
    ),
    units=words("""
        dollar dollars pounds euros cents x times installments am pm oclock h hour hours minute minutes day
        days week weeks month months year years ft feet sq sqft square m cm inch inches miles km kg lb lbs
        gallons mb gb mbps volts percent degrees st nd rd th floor
    """),
    pieces=words("unit units item items piece pieces pcs"),
    kinds=(
        (
            words("person people guest attendee passenger traveler user seat pax party diner"),
            words("""
                adult child children kid baby toddler infant men women boy girl senior teen student employee
                staff friend
            """),
        ),
        (words("pet animal"), words("dog cat puppy kitten")),
        (words("day class lesson session"), words("times x")),
        (words("vehicle"), words("car truck van")),
        (words("bedroom bed br"), words("")),
        (words("computer machine workstation"), words("laptop desktop")),
    ),
    qualifiers=words("""
        indoor indoors outdoor outdoors inside outside internal external interior exterior big large small
        medium new old used single double white black blue green red male female front back rear upstairs
        downstairs regular standard special wired wireless
    """),
    usual_period=words("month monthly"),
    plus=words("plus"),
    adding=words("add plus more another extra additional increase"),
    removing=words("remove minus less fewer subtract drop reduce off away"),
    to=words("to"),
    up_to=words("up under less below fewer"),
    upwards=words("over more above plus"),
    inclusive=words("up or plus"),
)
