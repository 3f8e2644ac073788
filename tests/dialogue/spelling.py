"""Numbers written out in words, apart from the code that reads them."""

SMALL = {
    "pt-BR": """zero um dois três quatro cinco seis sete oito nove dez onze doze treze catorze quinze
        dezesseis dezessete dezoito dezenove""".split(),  # noqa: SIM905
    "en": """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen""".split(),  # noqa: SIM905
}
TENS = {
    "pt-BR": ["vinte", "trinta", "quarenta", "cinquenta", "sessenta", "setenta", "oitenta", "noventa"],
    "en": ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
}
HUNDREDS = ["duz", "trez", "quatroc", "quinh", "seisc", "setec", "oitoc", "novec"]
SCALES = [
    (10**12, "trilh", "trillion"),
    (10**9, "bilh", "billion"),
    (10**6, "milh", "million"),
    (1000, "", "thousand"),
]
IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
IRREGULAR |= {"nine": "ninth", "twelve": "twelfth", "twenty": "twentieth", "thirty": "thirtieth"}


def spelt(number, language):
    english = language == "en"
    if number < 20:
        return SMALL[language][number]
    if number < 100:
        head, rest, joint = TENS[language][number // 10 - 2], number % 10, "-" if english else " e "
    elif number < 1000:
        count, rest = divmod(number, 100)
        head = f"{HUNDREDS[count - 2]}entos" if count > 1 else "cento" if rest else "cem"
        head, joint = (f"{SMALL['en'][count]} hundred", " and ") if english else (head, " e ")
    else:
        scale, stem, name = next(entry for entry in SCALES if number >= entry[0])
        count, rest = divmod(number, scale)
        name = name if english else f"{stem}{'ão' if count == 1 else 'ões'}" if stem else "mil"
        head = "mil" if (count, name) == (1, "mil") else f"{spelt(count, language)} {name}"
        joint = ", " if english else " e "
    return f"{head}{joint}{spelt(rest, language)}" if rest else head


def ordinal(number):
    tens, dash, last = spelt(number, "en").rpartition("-")
    return f"{tens}{dash}{IRREGULAR.get(last, f'{last}th')}"
