from datetime import date, datetime, time, timedelta

from openpyxl import Workbook

from tests.harness.command import prosa
from tests.harness.stack import new_phone
from tests.outreach.clinic import CPF


async def test_a_sheet_reports_bad_rows_by_line_and_sends_nothing_twice(clinic, tmp_path):
    ana, bia, late = (clinic.meta.customer() for _ in range(3))
    await clinic.stack.api.put(f"/api/opt_outs/clinica/{(gone := new_phone())}")
    rows = [
        "Agenda de amanhã",
        "Paciente;Celular;CPF;Hora;Convênio",
        f"Ana Conceição;{ana.phone[2:]}.0;{CPF};14:00;Sim",
        f"Bia;'+{bia.phone};;15:30;",
        "",
        "Caio;5555-0101;;16:00;",
        f"Davi;{late.phone};111;17:00;",
        f"Ana;{ana.phone};01234567890;14:00;",
        f"Eva;{gone};;18:00;",
    ]
    file = tmp_path / "agenda.csv"
    file.write_bytes("\r\n".join(rows).encode("cp1252"))
    send = ["outreach", "send", file, "--context=clinica", "--topic=lembrete", "--template=lembrete_consulta"]

    assert "Dry run, nothing sent: 2 scheduled" in (await prosa(clinic.stack, *send, "--dry-run")).stdout
    assert await clinic.listed(ana.phone) == []

    done = await prosa(clinic.stack, *send)
    lines = done.stdout.splitlines()
    assert lines[:2] == ['Columns: phone from "Celular", CPF, Hora', "Not read: Paciente, Convênio"]
    assert [line[:6] for line in lines[2:6]] == ["Row 6:", "Row 7:", "Row 8:", "Row 9:"]
    assert lines[-2:] == [
        "  Sua consulta é às 14:00. Confirma?",
        "2 scheduled, 1 opted out, 1 duplicate, 2 refused.",
    ]
    assert done.returncode == 1
    await ana.hear()
    await bia.hear()
    assert (await ana.ask("sim")).text == "Até lá!"

    file.write_text("\n".join([*rows[:2], rows[6].replace(";111;", ";;"), rows[3], rows[2]]), "utf-8-sig")
    again = await prosa(clinic.stack, *send)
    assert (again.returncode, again.stdout.splitlines()[-1]) == (0, "1 scheduled, 2 already sent, 0 refused.")
    await late.hear()
    assert (len(ana.inbox), len(bia.inbox)) == (2, 1)


async def test_a_workbooks_typed_cells_fill_fields_placeholders_and_the_time(clinic, tmp_path):
    book, phone, day = Workbook(), new_phone(), date.today() + timedelta(days=30)  # noqa: DTZ011
    book.active.append(["WhatsApp", "Contexto", "Tópico", "Mensagem", "Dia", "Horário", "Valor", "Enviar em"])
    text = "{Dia} às {hora}, por {valor}."
    book.active.append(
        [int(phone), "central", "marcar", text, day, time(9), 150.5, datetime.combine(day, time(8))]
    )
    book.save(tmp_path / "agenda.xlsx")
    done = await prosa(clinic.stack, "outreach", "send", tmp_path / "agenda.xlsx")
    assert done.returncode == 0, done.stdout + done.stderr
    [it] = await clinic.listed(phone)
    assert (it["fields"], it["text"]) == (
        {"dia": f"{day}", "hora": "09:00"},
        f"{day:%d/%m/%Y} às 09:00, por 150,50.",
    )
    assert datetime.fromisoformat(it["send_at"]) == datetime.fromisoformat(f"{day}T08:00-03:00")
