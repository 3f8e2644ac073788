"""Set phrases in Brazilian Portuguese."""

from domain.languages.cues import Cue

_A = "[o|a|um|uma|algum|alguma|outro|outra]"
_AGENT = "atendente|atendentes|humano|humana|operador|operadora|ser humano|atendimento humano|suporte humano"
_STAFF = f"""
    {_AGENT}|pessoa|pessoas|alguem|gente|gerente|vendedor|vendedora|consultor|consultora|responsavel
    |supervisor|dono|especialista|equipe|funcionario|recepcao|recepcionista|secretaria|corretor|tecnico"""
_BOT = "(robo|bot|maquina|ia|chatbot|inteligencia artificial)"
_WANT = "quero|queria|preciso|gostaria de|prefiro|desejo|exijo"

CUES = {
    Cue.GREETING: """
        oi, ola, alo, opa, eai, eae, e ai, iae, salve, ei, oi oi, bom dia, boa tarde, boa noite, boas, 👋,
        fala (ai|pessoal|galera|amigo), [tem] alguem (ai|por ai|online), (voce|voces) (esta|estao) ai,
        voltei""",
    Cue.THANKS: """
        [muito] obrigado [mesmo|viu|pela ajuda|pela atencao|pelo atendimento|por tudo|pela informacao
        |pelo retorno],
        valeu [mesmo|demais|pela ajuda], 🙏, ajudou [muito|demais|bastante], deus (abencoe|te abencoe),
        tmj""",
    Cue.SMALL_TALK: f"""
        como (vai|vai voce|voce esta|voces estao|esta voce|vao),
        tudo (bom|joia|tranquilo|em paz) [com voce|com voces|por ai],
        tudo (bem|certo) (com voce|com voces|por ai|contigo),
        [tudo|estou] (bem|otimo|bom) e (voce|voces|com voce|ai),
        (voce e|e|isso e|estou falando com|falo com) [um|uma] {_BOT} [ou humano|ou uma pessoa|ou pessoa],
        (voce e|estou falando com) [um|uma] (humano|pessoa|real|gente) [de verdade|ou robo|ou um robo],
        quem (e voce|esta falando|fala), com quem [eu] (falo|estou falando), qual [e] [o] seu nome,
        como voce se chama, kk, que (calor|frio|legal|bom|chuva),
        (bom|otimo) (trabalho|fim de semana|final de semana), feliz (natal|ano novo),
        [tenho|tirar|tira|so] uma (duvida|pergunta), prazer, muito prazer, legal, bacana, entendi, entendido,
        interessante, [fico|estou] no aguardo, aguardo [o|seu] (contato|retorno), 😂, 🤣, 😊, 😀, 🙂, ❤""",
    Cue.PLEASE: "por (favor|gentileza)",
    Cue.FILLER: """
        entao, ah, ahh, ha ta, ah ta, hum, hm, hmm, bom, olha, tipo, assim, ne, viu, cara, mano, moco, moca,
        amigo, amiga, pessoal, poxa, po, eita, ue, oxe, uai, desculpa, com licenca, mais ou menos,
        por enquanto, se possivel, por volta de, de vez em quando, como (eu disse|disse|falei|eu falei),
        de nada, sem (duvida|duvidas), no caso, e tal, vixi, vish, vixe, ixi, ih, aff, afe, ufa, putz, puts,
        puxa, uau, caramba, caraca, credo, oxi, oxente, eba, oba, meu deus, nossa senhora, vei,
        se (der|puder|puderem|nao me engano), se tiver (vaga|horario|como), de preferencia,
        no (maximo|total|momento|geral), ao todo, a principio, em (torno de|media|ponto), infelizmente,
        felizmente, sinceramente""",
    Cue.GOODBYE: """
        tchau, adeus, falou, ate (mais|logo|breve|a proximo|mais tarde|mais ver|outra hora), fui, abraco,
        abracos, abs, ate (a proximo vez|la),
        foi engano, (numero|contato) errado desculpa, mandei (errado|sem querer), tenha um (bom|otimo) dia""",
    Cue.FINISH: """
        [pode] (encerrar|finalizar|encerra|finaliza|concluir|conclui) [o|a] [atendimento|conversa|pedido]""",
    Cue.THAT_IS_ALL: """
        [e|era|por hoje e] so (isso|isso mesmo), era isso [mesmo], nada mais, mais nada, por hoje e so,
        nao preciso de mais nada""",
    Cue.WAIT: """
        [so] [um] (momento|instante), [so] um (minuto|segundinho|seg|pouco ai), so um (segundo|pouco),
        pera, espera [ai|um pouco], aguarda [ai|um pouco], aguarde, calma [ai],
        ja (volto|mando|te mando|passo|te passo|vejo|te falo|envio|respondo),
        (vou|deixa eu|deixa|preciso|tenho que|estou) (pegar|procurar|conferir|verificar|pensar|olhar
        |checar|confirmar|procurando|vendo) aqui,
        (vou|deixa eu) (ver|pegar|procurar|conferir|verificar|pensar|olhar|checar|confirmar|perguntar
        |contar),
        (vou|tenho que) (falar|ver|conversar) com, preciso (falar|ver|conversar) com [o|a] (meu|minha),
        (depois|mais tarde|amanha|ja|logo) [eu] [te] (confirmo|aviso|retorno|decido|dou um retorno),
        [te] (confirmo|aviso|retorno|decido) (depois|mais tarde|amanha),
        preciso pensar, estou (dirigindo|ocupado|ocupada|no transito|conferindo)""",
    Cue.YES: """
        sim, isso [mesmo|ai], e isso [mesmo|ai], [tudo] (certo|correto|ok), exato, exatamente,
        claro [que sim], com certeza, positivo, afirmativo, confirmo, confirmado, confirma, confirmar,
        confere, perfeito, fechado, fechou, combinado, aham, uhum, pode,
        pode (ser|sim|seguir|confirmar|mandar|enviar|prosseguir|continuar|fechar|encaminhar), bora,
        manda (ver|bala), de acordo, concordo, otimo, show [de bola], top, joia, maravilha, massa, excelente,
        esta (bom|bem|otimo), isso sim, acho que sim, [continua] tudo igual, [os] mesmos dados, nada mudou,
        nao mudou nada, verdade, e verdade, manda, envia, logico, obvio, demorou, 👍, 👌, ✅, ✔,
        sem (erro|erros), nenhum erro, [nao tem|nao ha] nada [de] errado,
        nada (a|para) (corrigir|mudar|alterar), nao precisa (corrigir|mudar|alterar) [nada],
        essa (mesmo|mesma), pode ser essa, pode dar andamento""",
    Cue.FINE: "tudo bem, beleza, tranquilo, suave, de boa, sem (problema|problemas)",
    Cue.NO: """
        nao, negativo, nunca, jamais, nem, nops, nope, ainda nao, agora nao, (acho|claro) que nao, melhor nao,
        👎, ❌, de jeito nenhum, quase [isso|certo|tudo certo],
        (nenhum|nenhuma) (essas|esses|das opcoes|dos dois|das duas), nada disso, nao e [bem] isso,
        nem pensar""",
    Cue.SKIP: """
        [pode|quero|vou|vamos|prefiro|posso] (pular|pula|pule|pulo) [essa|isso] [parte|pergunta],
        passo [essa], proximo pergunta,
        (prefiro|quero|vou) nao (informar|dizer|falar|responder|passar|dar), prefiro nao,
        [pode] (deixa|deixar) (em branco|sem|vazio),
        nao (quero|vou|posso|gostaria de) (informar|dizer|responder|passar|dar|fornecer), nao se aplica,
        em branco, depois [eu] [te] (passo|mando|informo|vejo|envio|falo),
        [te] (passo|mando|informo|envio) depois, (fica|deixa) para depois""",
    Cue.DONT_KNOW: """
        (nao|nem) (sei|lembro|me lembro|recordo|me recordo|decidi|sabemos|saberia) [dizer|informar|ainda
        |ao certo|de cabeca|direito],
        ainda nao (sei|decidi|sabemos|pensei), sei (la|nao), lembro nao,
        (nao|nem) (faco|tenho) [a menor|a minima] (ideia|nocao|certeza), sem ideia, esqueci, talvez,
        depende, tanto faz, boa pergunta, 🤷, qualquer (um|uma), sem preferencia, indiferente""",
    Cue.HAVE_NOT: """
        [ainda] nao (tenho|temos|possuo|possuimos|tem|uso) [ainda|agora|em maos], (tenho|tem) nao, nenhum,
        nenhuma, nada, [sou] pessoa fisica, (estou|estamos) sem (ele|ela|aqui)""",
    Cue.REPEAT: """
        [pode|poderia] (repetir|repete|repita) [a pergunta], como assim,
        nao (entendi|compreendi|entendo) [a pergunta|nada|direito], entendi nao, hein, ahn, oque foi,
        qual (era|foi|e) [mesmo] a pergunta, [o] que voce (perguntou|disse|falou|quer dizer),
        (manda|pergunta|fala|mostra) de novo, quais [sao] [as] opcoes,
        onde [a gente|nos] (paramos|parou|estavamos), [pode] (explicar|explica) melhor, menu, opcoes,
        (mostra|manda|ver) o resumo""",
    Cue.BACK: """
        (voltar|volta|volte) [uma|atras|para|para a|na|a] [pergunta|etapa] [anterior],
        [pergunta|etapa] anterior, desfazer,
        (errei|corrigir|mudar) a (anterior|ultima|resposta anterior|ultima resposta)""",
    Cue.CANCEL: """
        [pode] (cancelar|cancela|cancele) [tudo|isso] [o|este|meu|a|essa] [pedido|atendimento
        |solicitacao|orcamento|cadastro],
        desisto, desisti, [vou] desistir, nao quero mais [nada|continuar], nao (quero|vou) continuar,
        nao tenho [mais] interesse, nao (preciso|vou querer|vou precisar|precisa) mais, perdi o interesse,
        parar, pare, (para|esquece) tudo, chega, ja resolvi, mudei de ideia""",
    Cue.NEVER_MIND: """
        deixa (para la|quieto|para outra hora|para outro dia), deixa, esquece, esqueca, esquece isso""",
    Cue.WRONG: """
        errado, errei, erro meu, me (enganei|confundi), corrigir, corrige, corrija, correcao, corrigindo,
        retificando, alterar, altera, altere, mudar, muda, mude, mudou, mudei, trocar, troca, troque,
        troquei, arrumar, arruma, ajustar, ajusta, atualizar, atualiza, editar,
        (e|sao) (outro|outra|outros), tem [um] erro, com erro, faltou, falta, faltando, nao e (este|essa),
        o (certo|correto) (e|seria|sao), antigo, desatualizado""",
    Cue.RATHER: """
        na (verdade|real|realidade), alias, ops, opss, ou melhor, quer dizer, quis dizer, digo,
        pensando (bem|melhor), (em vez|ao inves) (de|disso)""",
    Cue.BUT: """
        mas, porem, so que, exceto, menos (o|a), tirando, fora (o|a), entretanto, contudo,
        mais (o|a) (email|nome|telefone|dia|data|endereco|numero|horario), mais (meu|minha)""",
    Cue.BECAUSE: "porque, pois, ja que",
    Cue.WANT: """
        quero, queria, queremos, gostaria, gostariamos, preciso, precisamos, precisava, precisando, querendo,
        desejo, procuro, procurando, busco, (tenho|temos) interesse, interessado, interessada,
        vou (querer|precisar), estou atras, (da para|tem como|e possivel|poderia) ser, que tal,
        me (ve|traz)""",
    Cue.HELP: """
        [uma] (ajuda|ajudinha|informacao|informacoes), me (ajuda|ajudar|ajude)""",
    Cue.REFUSE: """
        (nao|nem) (quero|queria|queremos|preciso|precisa|precisamos|pedi|chama|chame|e necessario|e
        preciso|e para|e sobre),
        nao vou (querer|precisar), sem necessidade, nao (tem|ha) necessidade, dispenso,
        (precisa|quero) nao""",
    Cue.ALSO: "tambem, aproveitando, alem disso, [e] outra coisa, mais uma coisa",
    Cue.OTHER_SUBJECT: """
        [e] (outro|novo) (assunto|pedido|atendimento|servico),
        (mudar|trocar|mudando|muda|troca) [de|o] assunto,
        (falar de|falar sobre|tratar de|e sobre|quero|preciso de) outra coisa, recomecar, reiniciar,
        comecar (de novo|do zero), [voltar] [ao|para o] (menu principal|menu inicial),
        (voltar|volta) (ao|para o) (menu|inicio|comeco), assunto [esta] errado, o assunto""",
    Cue.CALL_PERSON: f"""
        (falar|conversar|falo|fala|contato) [direto|logo|agora] com {_A} ({_STAFF}),
        (atendido|atendida) por {_A} ({_STAFF}), ({_WANT}|preciso de|cade|tem) {_A} ({_AGENT}),
        ({_WANT}|posso) (falar|conversar) com (o|a|um|uma),
        (chama|chame|chamar) [ai] {_A} ({_AGENT}|alguem|pessoa|gerente|responsavel|supervisor),
        (passa|passe|passar|transfere|transfira|transferir|encaminha|encaminhar) (para|para o) {_A}
        ({_STAFF}), me (transfere|transfira|transferir),
        (pessoa|gente|alguem) (de verdade|real|de carne e osso), atendimento (humano|pessoal),
        (nao quero|nao gosto de|cansei de|chega de|odeio|nao aguento mais) [falar com|conversar com|ser
        atendido por] [um|este] {_BOT}, alguem [pode|para] me (atender|atende|ligar|liga),
        [pode|podem] me (liga|ligar|ligue|liguem|telefonar)""",
    Cue.PERSON: f"{_AGENT.replace('|', ',')}, pessoa, alguem, gerente, supervisor, vendedor",
    Cue.ASKS_PRICE: """
        quanto [que|e que] (custa|custam|fica|ficaria|sai|sairia|e|esta|seria|cobra|cobram|voces cobram
        |vai ficar|vai custar),
        (qual|quais) [e|seria|sao] [o|os] (preco|valor|precos|valores|custo), (custa|fica|sai|e) quanto,
        saber [o|os] (preco|valor|valores)""",
    Cue.ASKS: """
        qual, quais, quanto tempo, (que|ate que|a que) horas, como [que|e que] (funciona|funcionam),
        onde [que|e que] (fica|ficam|voces), (queria|quero|gostaria de|preciso) saber,
        (pode|poderia|sabe) me (dizer|informar|explicar|falar), me (diz|diga|explica|informa), sera que,
        de onde""",
    Cue.ASKS_FIRST: """
        quanto, quantos, quantas, onde, aonde, quem, por que, para que, (ate|em) quando,
        em (quanto|quantas|quantos), que dia,
        o que (vai|tem|leva|e|sao|significa|voces|eu|precisa|preciso|devo|esta incluso|inclui|acontece
        se|vem), como (e|que|sao|eu|voces|posso|pago|chego|sei|fica),
        quando (e|que|voces|posso|vai|fica|chega|abre|comeca|sai|vence),
        (tem|ha|faz|da|rola|possui) [algum|alguma] (garantia|taxa|desconto|multa|juros|carencia
        |fidelidade|promocao|frete|estacionamento|custo|nota fiscal),
        (aceita|aceitam|parcela|parcelam|abre|abrem|emite|emitem|cobra|cobram|atendem|entregam|funcionam)""",
    Cue.ASKS_WHETHER: """
        (voces|voce) [tambem|ja|nao] (tem|fazem|faz|atendem|atende|trabalham|trabalha|vendem|vende
        |aceitam|aceita|abrem|abre|dao|entregam| parcelam|instalam|mexem|cobram|emitem|oferecem|sao
        |ficam|estao|consertam|conseguem|podem|possuem|funcionam|alugam|cuidam),
        cade, tem como, da para, e possivel, fazem, trabalham com,
        como [que|e que] [eu] (faco|faz) [para],
        (queria|quero|gostaria de) saber (se|sobre|mais|mais sobre|de|do|da)""",
    Cue.MY_NAME: """
        [o] meu nome [completo|certo|correto] e, meu nome, me chamo, [pode] me (chamar|chama|chame) de,
        [no|em] nome de""",
    Cue.THIS_NUMBER: """
        [pode ser] este (mesmo|aqui|numero|whatsapp|telefone|celular), pode ser este, o mesmo""",
    Cue.I_AM: """
        [eu] sou [o|a], aqui (e|quem fala e) [o|a], quem fala e [o|a], (esta falando|voce fala) com [o|a]""",
}
