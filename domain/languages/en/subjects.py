"""Everyday English vocabulary, for telling subjects and names apart."""

from domain.languages.lexicon import words
from domain.languages.tables import Naming

GENERAL = words("""
    help problem problems issue issues question questions info information service services quote price order
    request new old other another big small better bad quick urgent today tomorrow yesterday day days week
    month year time times hour always keeps keep morning afternoon evening night next first before after again
    home house company office shop store room building place work business area son daughter wife husband
    family kid kids customer people staff install installation set setup change replace fix repair book
    booking schedule buy sell check come bring working works stopped broken done having trying system product
    one
""")

FACTS = words("""
    hours open opening close closing address located location parking warranty guarantee payment payments pay
    card cards cash discount discounts accept insurance shipping fee fees charge weekend weekends saturday
    saturdays sunday sundays holiday holidays free invoice policy documents deposit installments instalments
    refund coupon surcharge
""")

THESAURUS = """
    repair fix mend maintenance servicing
    broken broke cracked faulty damaged > repair fault
    install installation setup fit mount
    book schedule booking reserve reservation appointment
    reschedule postpone rebook
    cancel cancellation terminate
    cancel stop > close end unsubscribe withdraw
    buy purchase
    rent rental lease hire
    sell sale
    return refund
    quote estimate quotation
    bill invoice billing charge
    delivery shipping shipment parcel package
    complaint complain
    enrol enroll signup register join membership
    course class lesson
    job hiring resume cv vacancy career internship employment > job vacancy application employment
    loan financing credit mortgage
    phone smartphone iphone android mobile cellphone
    computer laptop pc desktop
    internet wifi connection broadband
    router modem > internet wifi network
    cable cabling wiring
    camera cctv surveillance
    password login access
    slow sluggish lagging
    car vehicle
    bike bicycle
    apartment flat condo
    dog puppy pup
    cat kitten
    dog puppy cat kitten > pet animal
    vaccine vaccination shot shots jab
    checkup exam consultation
    pain hurts ache aching sore
    tooth teeth dental
    cleaning clean
    leak leaking dripping drip
    clogged blocked clog blockage
    party event celebration
    store storing stash warehouse > storage
    move relocate relocation moving
    stuff belongings things > furniture
    trip travel flight
    urgent rush hurry emergency immediately
    morning early
    evening night
    home house residential
    business company commercial
    online remote virtual
    small little tiny
    large big huge
    pickup collect
    basic beginner
    inside indoor indoors interior
    outside outdoor outdoors exterior
    monthly month
    yearly annual year
"""

_NOT_NAMES = words("""
    name surname email phone number contact details answer option test testing anonymous nobody secret private
    necessary required owner patient student tenant landlord resident doctor teacher client user member buyer
    expensive cheap hard easy boring awful terrible stupid useless damn shit fuck bot robot hungry tired busy
    ready calling writing waiting thinking looking wondering driving asking speaking happy glad afraid
    confused able continue moment minute second photo file message site link true serious live love hate
    interested available
""")

NAMING = Naming(
    leads=words("his her he she called named name s it is i am this the my mr mrs ms dr full put use here"),
    particles=words("de da van von der del la di"),
    endings=words("jr sr junior"),
    surname=words("surname"),
    missing=words("missing forgot add missed"),
    things=words("pet animal dog cat puppy company business brand product project event team school"),
    not_names=_NOT_NAMES,
    dictionary="en",
    common_from=3000,
)
