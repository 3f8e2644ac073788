"""Whole messages that mean the same wherever they come, as patterns over folded Portuguese."""

from domain.languages.lexicon import words
from domain.languages.tables import Signals

_MAIL = (
    r"(?:(?:d?es[st][ae]s?|d?as|os|suas|seus|nenhuma?|mais|tant[ao]s|tipo de) )*"
    r"(?:mensage(?:m|ns)|msgs?|promoc(?:ao|oes)|propagandas?|notificac(?:ao|oes)|lembretes?|avisos?|ofertas?"
    r"|anuncios?|novidades|spam|comunicados?|marketing|nada|isso|coisas?|whats\w*|zap|contatos?)"
)
_FROM_US = r"(?: (?:de|da|do|por|pelo|n[eo]\w*|aqui|pra|para|dess[ae]|automatic\w+|promociona\w+)\b.*)?"
_LIST = r"(?:d[ae]\w* )(?:sua |vossa )?(?:lista|mailing|base|cadastro)(?! de (?:espera|convidados|presenca))"
_ME = r"(?:meu (?:numero|contato|nome|telefone|celular))"
_REMOVE = r"(?:tir|retir|remov|exclu|apag|delet|descadastr)\w+"
_WONT = r"(?:nao|n) (?:quero|qro|desejo)"

SIGNALS = Signals(
    courtesy=r"""oi|ola|bom dia|boa tarde|boa noite|por favor|por gentileza|favor|pf|pfv|obrigad[oa]|ok|ja
        |agora|eu|quero|queria|gostaria de|desejo|podem?|poderiam?|voces|vcs|ja (?:disse|falei|pedi) que""",
    opt_out=rf"""sair|parar|pare|parem|(?:me )?descadastr\w+(?: me| {_ME})?|remover
        |(?:me )?desinscrev\w+(?: me)?|cancelar (?:o )?(?:envio|recebimento)(?:(?: de)? {_MAIL})?
        |(?:par[ae]r?|parem|bloquear|interromper|chega)(?: de| com)?(?: receber)? (?!isso|nada){_MAIL}
        |cancelar (?:as )?(?:mensagens|promocoes|notificacoes)|me deix[ae]m? em paz
        |(?:parar|deixar) de receber|{_WONT} (?:mais )?ser (?:contac?tad|incomodad)[oa](?: mais)?
        |nao (?:receber|enviar|mandar) mais(?: {_MAIL}{_FROM_US})?
        |{_WONT} (?:mais )?que (?:voces |vcs )?(?:me )?(?:mand|envi)em? (?!isso){_MAIL}
        |(?:{_WONT}|nao (?:autorizo|autorizei|pedi (?:pra|para)|tenho interesse em)) (?:mais )?receber
            (?: mais)?(?: {_MAIL}{_FROM_US})?(?<!nao quero receber)
        |{_WONT} mais (?!nada|isso){_MAIL}{_FROM_US}
        |(?:par[ae]r?|parem) de (?:me )?(?:ligar e (?:de )?(?:me )?)?
            (?:mandar|enviar|encher|incomodar|perturbar|escrever)
            (?: {_MAIL}{_FROM_US}| o saco)?
        |nao me (?:mand|envi|escrev|procur|incomod|perturb|contat)\w+ mais(?: {_MAIL})?
        |nao (?:me )?(?:mand|envi)[ae]m? (?:mais {_MAIL}|{_MAIL} mais){_FROM_US}
        |nao entrem? mais em contato(?: comigo)?
        |(?:me {_REMOVE}|{_REMOVE} (?:me|(?:o )?{_ME})|sair|ser (?:removid|excluid|retirad)[oa]) {_LIST}.*
        |{_REMOVE} (?:o )?meu (?:numero|contato)(?: dai| daqui)?|me (?:remov|exclu)\w+""",
    opt_in=rf"""(?:voltar a|volte a|voltem a) (?:receber|(?:me )?(?:mandar|enviar))(?: {_MAIL})?
        |(?:aceito )?receber {_MAIL}(?: de novo| novamente)?|(?:me )?recadastr\w+|reativar(?: {_MAIL})?""",
    automatic=r"""(?:mensagem|resposta) (?:e )?automatica|mensagem de ausencia|agradece (?:o )?seu contato
        |(?:estamos|encontramos) (?:\w+ ){0,2}(?:fora d[eo] (?:nosso )?(?:horario|expediente)|ausentes)
        |(?:responderemos|retornaremos|atenderemos|entraremos em contato) (?:\w+ ){0,3}
            (?:em breve|assim que|o mais breve|o quanto antes|em instantes|no proximo dia)
        |em (?:breve|instantes) (?:\w+ ){0,4}(?:responderemos|retornaremos|atenderemos|entraremos)
        |no momento estamos fechados|^fora do horario de atendimento
        |nossos atendentes estao ocupados|est[ea] (?:numero|canal) nao (?:recebe|e monitorado)
        |^nosso horario de atendimento|estou fora do escritorio""",
    away=(
        r"(?:agradec\w+|obrigad[oa]) (?:\w+ ){0,3}(?:mensagem|contato)|recebemos (?:a )?sua"
        r"|seja bem vind|sua mensagem (?:foi recebida|e (?:muito )?importante)",
        r"nao (?:estamos|estou) disponive|indisponive|ausente|fora d[eo] (?:horario|expediente|escritorio)"
        r"|est(?:amos|ou) (?:fechados|em recesso|de ferias|dirigindo|em horario de almoco)"
        r"|nao (?:podemos|posso) (?:te )?(?:atender|responder)"
        r"|(?:atendimento|expediente) (?:\w+ )?encerrado|atendentes estao ocupados",
        r"(?:respond|retorn|atend)(?:er|ar)e(?:mos|i)|entrare(?:mos|i) em contato|assim que possivel"
        r"|(?:vamos|iremos|ira|vai) (?:te |lhe )?(?:responder|retornar|atender)|sera atendid"
        r"|(?:respondemos|retornamos|voltamos|abrimos) (?:em|as|amanha|n[ao]|dia)"
        r"|(?:retorno|respondo) (?:em breve|assim que|mais tarde)|em breve (?:um|nossa|voce)",
        r"(?:nosso horario|horario de (?:atendimento|funcionamento)|nosso atendimento) (?:e|de|das|funciona)",
        r"deixe (?:a )?sua (?:mensagem|duvida)|(?:como (?:podemos|posso)|em que podemos) (?:te |lhe )?ajudar"
        r"|aguarde que|(?:para|em caso de) (?:urgencia|emergencia)|protocolo \d",
    ),
    personal=r"(?:quero|queria|preciso|gostaria de|pode ser|recebi|voces|vcs?|minha|meu)\b",
    resend=r"""re ?envi\w*|(?:manda|mande|mandar|envia|envie|enviar)\b.{0,20}\b(?:de novo|novamente|outro)
        |(?:novo|outro) codigo|nao (?:recebi|chegou|veio)""",
    pairing=r"codigo|spam|chegou|reenvi\w*",
    rating=words("""
        nota estrela estrelas eu dou daria merece merecem atendimento avaliacao ruim pessimo parabens minha e
        foi o a para voce voces muito acho que ou
    """),
    greeting=r"oi+e?|ola|opa|e ai|bom dia|boa tarde|boa noite|tudo bem|tudo bom",
)
