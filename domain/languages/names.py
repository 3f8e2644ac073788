"""Common first names and surnames. A name need not be listed: the lists only settle doubtful cases."""

from domain.languages.lexicon import words

FIRST_NAMES = words("""
    adriana adriano alan alberto alessandra alessandro alex alexandre alice aline alisson amanda ana anderson
    andre andrea andreia andressa angela antonia antonio aparecida arthur artur augusto barbara beatriz
    benedito bernardo beto bia bianca breno bruna bruno caio camila carina carla carlos carol carolina
    caroline cassia catarina cecilia celia celso cesar cicero cida cintia clara claudia claudio cleber
    cristiane cristiano cristina daiane dani daniel daniela daniele danilo davi david debora denise diana
    diego diogo domingos douglas duda eder edna edson eduarda eduardo elaine eliana eliane elias elisa
    elisangela emerson enzo erica erika evandro everton fabiana fabiano fabio fabricio fatima felipe fernanda
    fernando filipe flavia flavio francisca francisco gabi gabriel gabriela geraldo gilberto gilmar giovana
    giovanna gisele graca guilherme gustavo heitor helena helio heloisa henrique hugo iara igor ines ingrid
    irene isabel isabela isabella isadora ivan ivone jair janaina jaqueline jefferson jessica joana joao
    joaquim jonas jonathan jorge jose josefa josiane ju julia juliana juliano julio junior karina karen katia
    kelly lais lara larissa laura leandro leila leo leonardo leticia lidia lilian livia lorena lourdes luan
    luana lucas lucia luciana luciano luis luisa luiz luiza luzia maira manoel manuel manuela marcela marcelo
    marcia marcio marco marcos maria mariana marilia marina mario marisa marlene marta mateus matheus mauricio
    mauro mayara michele miguel milena miriam moises monica murilo natalia nathalia nelson neusa nicolas
    nicole olivia orlando osvaldo otavio pamela patricia paula paulo pedro priscila rafa rafael rafaela
    raimunda raimundo raquel rebeca regina reginaldo renan renata renato ricardo rita roberta roberto robson
    rodrigo rogerio ronaldo rosa rosana rosangela rubens rui sabrina samuel sandra sara sebastiao sergio
    sidnei silvana silvia silvio simone socorro sofia solange sonia sueli tais talita tania tatiana tatiane
    teresa tereza thais thiago tiago valdir valentina valeria vanessa vera veronica vicente victor vinicius
    vitor vitoria viviane wagner wallace walter washington wellington wesley william wilson yasmin yuri ze
    aaron adam amy andrew ann anna anne anthony april ashley ben benjamin beth betty bill bob brian charles
    charlie chloe chris christopher dan dave deborah donna ed edward elizabeth ella emily emma eric ethan
    frank gary george grace greg hannah harry helen henry hope jack jacob jake james jane jason jeff jen
    jennifer jenny jim joe john joseph josh joshua julie june justin kate katie ken kevin kim liam linda lisa
    liz lucy luke margaret mark mary matt matthew may megan melissa michael michelle mike nancy nick noah
    oliver pat patrick paul peter priya rachel rebecca richard rob robert rose ryan sam samantha sarah scott
    sean sophie stephen steve steven sue susan thomas tim tom tony tyler will
""")

# Those that follow "de", "da" or "dos", where a company or a town might stand instead.
SURNAMES = words("""
    abreu aguiar albuquerque alencar almeida alves amaral amorim andrade anjos aquino araujo arruda assis
    azevedo barros brito camargo campos carmo carvalho cassia castro chagas conceicao costa cruz cunha dores
    faria farias fatima figueiredo fonseca franca freitas gloria gois gracas jesus lima lourdes lucca luz
    macedo matos medeiros melo mello mendonca menezes miranda moraes morais mota moura nascimento neves
    nobrega oliveira paiva passos paula paz prado queiroz reis rezende rocha rosa rosario sa sales santana
    santos silva silveira siqueira sousa souza toledo vale vasconcelos veiga
""")
