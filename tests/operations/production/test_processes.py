import asyncio
import re

import psutil

from tests.harness.stack import new_phone
from tests.harness.waiting import eventually


async def test_several_processes_share_a_port_and_their_metrics_and_stop_together(start_stack):
    async with start_stack() as stack:
        stack.server.kill()
        server = await stack.add_server(worker=True, processes=2)
        await eventually(lambda: server.log_file.read_text().count('"event": "started"') == 2)
        api = stack.client(stack.env["PROSA_API_TOKEN"], server)
        talks = [{"id_context": "vendas", "message": "oi", "phone": new_phone()} for _ in range(12)]
        answers = await asyncio.gather(*(api.post("/block_streaming", json=talk) for talk in talks))
        assert {answer.json()["state"] for answer in answers} == {"TRIAGE"}

        metrics = (await api.get("/metrics")).text
        assert 'prosa_http_response_seconds_count{route="/block_streaming",status="200"} 12.0' in metrics
        assert set(re.findall(r'process="(\d)"', metrics)) == {"0", "1"}

        family = [parent := psutil.Process(server.pid), *parent.children()]
        next(each for each in family if "spawn_main" in " ".join(each.cmdline())).kill()
        await eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))
