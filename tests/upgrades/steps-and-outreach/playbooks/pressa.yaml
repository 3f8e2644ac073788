{id: pressa, access: public, topics: [{id: redes}], timers: {renotify: 0.5, idle: 0.5}}
