"""Common first names and surnames. A name need not be listed: the lists only settle doubtful cases."""

from domain.languages.lexicon import words

FIRST_NAMES = words("""
    aaron adam adriana adriano alan alberto alessandra alessandro alex alexandre alice aline alisson amanda
    amber amy ana anderson andre andrea andreia andressa andrew angel angela ann anna anne anthony antonia
    antonio aparecida april arthur artur ashley augusto aurora autumn barbara beatriz bela ben benedito
    benjamin bento bernardo beth beto betty bia bianca bill bob bobby branca brandy breno brian bruna bruno
    caio camila carina carla carlos carol carolina caroline cassia catarina cecilia celeste celia celso cesar
    charles charlie chase chloe chris christopher chuck cicero cida cintia clara claudia claudio cleber
    clemente cliff cristiane cristiano cristina crystal daiane daisy dan dani daniel daniela daniele danilo
    dave davi david dawn dean debora deborah denise diana dick diego diogo domingos don donna douglas drew
    duda ed eder edna edson eduarda eduardo edward elaine eliana eliane elias elisa elisangela elizabeth ella
    emerson emily emma enzo eric erica erika esperanca estrela ethan evandro everton fabiana fabiano fabio
    fabricio faith fatima felipe fernanda fernando filipe flavia flavio flor flora frances francisca francisco
    frank gabi gabriel gabriela gary gene george geraldo gilberto gilmar ginger giovana giovanna gisele gloria
    graca grace grant greg guilherme gustavo guy hank hannah harry hazel heather heitor helen helena helio
    heloisa henrique henry holly hope hugo hunter iara igor ines ingrid irene iris isabel isabela isabella
    isadora ivan ivone ivy jack jacob jade jair jake james janaina jane jaqueline jason jay jean jeff
    jefferson jen jennifer jenny jessica jim jimmy joana joao joaquim joe john johnny jonas jonathan jorge
    jose josefa joseph josh joshua josiane joy ju julia juliana juliano julie julio june junior justin justo
    karen karina kate katia katie kelly ken kevin kim lais lance lara larissa laura leandro leila leo leonardo
    leticia liam lidia lilian lily linda lisa livia liz lorena lourdes lua luan luana lucas lucia luciana
    luciano lucy luis luisa luiz luiza luke luna luz luzia maira manoel manuel manuela marcela marcelo marcia
    marcio marco marcos margaret margarida maria mariana marilia marina mario marisa mark marlene marta mary
    mason mateus matheus matt matthew mauricio mauro max may mayara megan mel melissa michael michele michelle
    miguel mike milena miles miriam moises molly monica morgan murilo nancy natalia nathalia nelson neusa nick
    nicolas nicole nina noah olive oliver olivia orlando osvaldo otavio pamela pat patricia patrick paul paula
    paulo pearl pedro penny perola peter priscila priya rachel rafa rafael rafaela raimunda raimundo raquel
    ray rebeca rebecca regina reginaldo renan renata renato ricardo rich richard rick rita rob robert roberta
    roberto robin robson rod rodrigo roger rogerio ronaldo rosa rosana rosangela rosario rose rubens ruby rui
    ruth ryan sabrina sally salvador sam samantha samuel sandra sandy santo sara sarah scott sean sebastiao
    serena sergio sidnei silvana silvia silvio simone socorro sofia sol solange sonia sophie stephen steve
    steven sue sueli summer susan tais talita tania tatiana tatiane ted teresa tereza terry thais thiago
    thomas tiago tim tom tony tyler valdir valentina valeria vanessa vera veronica vicente victor victoria
    vinicius violet violeta vitor vitoria viviane wade wagner wallace walter warren washington wellington
    wesley will william wilson yasmin yuri ze
""")

# Those that are also everyday words, or follow "de" where a company or a town might stand instead.
SURNAMES = words("""
    abreu adams aguiar albuquerque alencar allen almeida alves amaral amorim anderson andrade anjos aquino
    araujo arruda assis azevedo baker bandeira barbosa barreto barros bastos batista bell bezerra bishop black
    borges braga branco brandao brito brooks brown bueno butler cabral caldeira camara camargo campbell campos
    cardoso carmo carneiro carter carvalho cassia castro chagas chaves clark coelho cole collins conceicao
    cook cooper cordeiro correa correia costa couto cox cruz cunha dantas davis day dias dores duarte edwards
    evans falcao faria farias fatima fernandes ferreira ferro figueiredo fisher flores fonseca fontes ford
    foster fox franca franco freire freitas furtado garcia gloria gois gomes goncalves gracas gray green
    guerra guimaraes hall harris hill hunt hunter jackson jesus johnson jones king knight lago lane leal leao
    lee leite lewis lima lobo long lopes lourdes lucca luz macedo machado maia marinho marques martin martins
    mason matos medeiros mello melo mendes mendonca menezes miller miranda monteiro moore moraes morais
    moreira morgan mota moura murphy nascimento neto neves nobre nobrega nogueira nunes oliveira pacheco page
    paiva paixao park parker passos paula paz pena pereira pimenta pinheiro pinto pires pontes porter porto
    prado price queiroz ramos rangel reed rego reis rezende ribeiro rice rios roberts robinson rocha rodrigues
    rosa rosario ross sa sales salgado sampaio santana santos scott serra silva silveira siqueira smith soares
    sousa souza stone tavares taylor teixeira thompson toledo torres turner vale valente vasconcelos veiga
    viana vieira walker ward watson west white williams wood woods wright xavier young
""")
