
id: chamada
access: public
topics: [{id: hora, questions: [{id: hora, python: "hora.py:hora"}, {say: "São {hora}.", end: close}]}]
