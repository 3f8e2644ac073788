"""The Portuguese words that turn or limit what a sentence says."""

from domain.languages.lexicon import numbered, words
from domain.languages.meaning import MeaningWords, groups, pairs

MEANING = MeaningWords(
    yes=words("sim claro"),
    negators=words("""nao nunca jamais nem nenhum nenhuma ninguem nada proibido proibida proibidos proibidas
        vedado vedada vedados vedadas impossivel indisponivel"""),
    without=words("sem isento isenta"),
    contrasts=words("mas porem contudo entretanto exceto salvo"),
    joints=words(", : e"),
    exceptions=words("exceto salvo excecao"),
    limits=groups("""so apenas somente exclusivamente exclusivo exclusiva, ate maximo maxima limite,
        partir minimo minima acima desde, se caso mediante quando"""),
    opposites=pairs("""antes antecedencia / depois apos, minimo minima / maximo maxima, mais / menos,
        acima / abaixo, maior maiores / menor menores, dentro / fora, ate / partir apos,
        uteis util / corridos,
        gratis gratuito gratuita gratuitos gratuitas / pago paga pagos pagas cobrado cobrada,
        abre abrem abrimos aberto aberta / fecha fecham fechamos fechado fechada,
        obrigatorio obrigatoria / opcional facultativo, primeiro primeira / ultimo ultima,
        inclui incluido incluida incluso inclusa / exclui excluido excluida"""),
    units=numbered("minuto|minutos|min hora|horas|h dia|dias semana|semanas mes|meses ano|anos % reais"),
    stop=words("""uma uns umas das dos nas nos aos para pra por pelo pela pelos pelas com que sao ser esta
        estao este esse essa isso seu sua seus suas nosso nossa voce voces tem temos tambem como"""),
)
