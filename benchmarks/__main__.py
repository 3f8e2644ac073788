from cyclopts import App

from benchmarks.turns import turns
from benchmarks.whatsapp import whatsapp

app = App(name="make bench ARGS=", help="With no command, measure WhatsApp and compare Prosa with its peers.")


@app.default
async def headline():
    await whatsapp()
    await turns()


for name in (
    "whatsapp",
    "turns",
    "cost",
    "scale",
    "soak",
    "width",
    "webhooks",
    "pairing",
    "steps",
    "outreach",
    "model",
    "knowledge",
    "databases",
    "console",
):
    app.command(f"benchmarks.{name}:{name}", name=name)

app()
