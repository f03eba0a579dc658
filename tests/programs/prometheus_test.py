#!/usr/bin/python3
"""Reads counters from Debian's Prometheus on loopback, and hands the exported rules to promtool."""
import json
import os
import socket
import ssl
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from harness import InFolder, main, need, run

START = 1_700_000_000


class Refusing(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        is_known = self.headers["Authorization"] == "Bearer sesame"
        body = b'{"status":"error","error":"query would load too many samples"}'
        self.send_response(422 if is_known else 401)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def counter(name, leaf, port, seconds):
    """Every port sends 100 Gb/s. Port 3 of leaf02, which goes to gpu03, has errors and goes down once."""
    is_bad = (leaf, port) == (2, 3) and seconds > 1800
    return {"transmit_data_bytes": 12.5e9 * (seconds % 3000), "symbol_error": 5 * (seconds - 1800) * is_bad,
            "link_downed": 2 + is_bad}[name]


class Prometheus(InFolder):
    def setUp(self):
        super().setUp()
        self.railyard("new rail-optimized --server dgx-h100 --switch qm9700 --servers 4 --servers-per-leaf 4 -o site.railyard")

    def refusal(self, url, *more, **options):
        done = self.railyard("observe site.railyard --prometheus", url, *more, check=False, **options)
        self.assertEqual(done.returncode, 2)
        return done.stderr

    def test_a_planted_fault_is_named(self):
        times = range(0, 3601, 15)
        lines = [f'infiniband_switch_info{{guid="0x{leaf}",switch="leaf0{leaf}"}} 1 {START + at}' for leaf in (1, 2) for at in times]
        lines += [f'infiniband_switch_port_{name}_total{{guid="0x{leaf}",port="{port}"}} {counter(name, leaf, port, at)} {START + at}'
                  for name in ("transmit_data_bytes", "symbol_error", "link_downed") for leaf in (1, 2) for port in (1, 2, 3, 4) for at in times]
        Path("hour.om").write_text("\n".join([*lines, "# EOF\n"]))
        Path("empty.yml").touch()
        run("promtool", "tsdb", "create-blocks-from", "openmetrics", "hour.om", "db")
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.assertIn("nothing accepts", self.refusal(f"http://{address}"))
        self.start("prometheus", "--config.file=empty.yml", "--storage.tsdb.path=db", "--storage.tsdb.retention.time=100y",
                   f"--web.listen-address={address}")

        def is_ready():
            try:
                return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{address}/-/ready").status == 200
            except OSError:
                return False
        self.eventually(is_ready, True)
        for source in (f"--prometheus http://{address}/ --from {START} --to {START + 3600}", "hour.om"):
            done = self.railyard(f"observe site.railyard --json --report health.html {source}", check=False)
            self.assertEqual(done.returncode, 1, done.stderr)
            report = json.loads(done.stdout)
            self.assertEqual([(alert["rule"], alert["device"], alert["port"]) for alert in report["alerts"]], [("flapping", "leaf02", "2/1")])
            self.assertRegex(report["alerts"][0]["message"], r"Cable C\d+, from leaf02 2/1 in \w+ U\d+ to gpu03 nic1 in .* 300 symbol errors")
            self.assertEqual({round(port["tx_gbps"], 6) for port in report["ports"] if port["device"].startswith("leaf")}, {100})
            self.assertIn("gpu03 nic1", Path("health.html").read_text())
        self.railyard(f"observe site.railyard --prometheus http://{address} --to {START + 1500}")
        self.assertIn("no counter", self.refusal(f"http://{address}"))

    def test_counters_of_another_cluster_are_not_a_clean_bill_of_health(self):
        for switch, status in (("leaf01", 0), ("elsewhere", 1)):
            Path("one.prom").write_text(f'ifInErrors{{instance="{switch}",ifName="1/1"}} 0\n')
            self.assertEqual(self.railyard("observe site.railyard one.prom", check=False).returncode, status)

    def test_a_slow_refusing_or_unverified_server_gives_its_cause(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            self.assertIn("has not answered", self.refusal(f"http://127.0.0.1:{silent.getsockname()[1]}", "--timeout", "300ms"))
        self.assertNotIn("sesame", self.refusal("http://me:sesame@127.0.0.1:1"))
        run(*"openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1".split())
        secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        secure.load_cert_chain("own.pem", "key.pem")
        server = HTTPServer(("127.0.0.1", 0), Refusing)
        server.socket = secure.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"https://127.0.0.1:{server.server_port}"
        self.assertIn("cannot be verified", self.refusal(url))
        self.assertIn("status 401", self.refusal(url, "--ca-file", "own.pem"))
        self.assertIn("too many samples", self.refusal(url, "--ca-file", "own.pem", env=os.environ | {"RAILYARD_PROMETHEUS_TOKEN": "sesame"}))

    def test_the_rules_name_the_peer_of_a_bad_port(self):
        import yaml
        for switch, port, name, series in (
                ("qm9700", "3", "CableSymbolErrors", {'infiniband_switch_info{guid="0x2",switch="leaf02"}': "1x20",
                                                      'infiniband_switch_port_symbol_error_total{guid="0x2",port="3"}': "0+200x20",
                                                      'infiniband_switch_port_symbol_error_total{guid="0x2",port="4"}': "0+50x20"}),
                ("sn5600", "swp2s0", "CableSlow", {'ifHighSpeed{instance="leaf02.example.org:161",ifName="swp2s0"}': "200000x20",
                                                   'ifHighSpeed{instance="leaf02.example.org:161",ifName="swp2s1"}': "400000x20"})):
            self.railyard(f"new rail-optimized --server dgx-h100 --switch {switch} --servers 4 --servers-per-leaf 4 -o site.railyard")
            self.railyard("export site.railyard --format prometheus-rules -o rules.yml")
            rules = yaml.safe_load(Path("rules.yml").read_text())["groups"][0]["rules"]
            cable = next(rule["labels"] for rule in rules if rule.get("labels", {}).items() >= {("switch", "leaf02"), ("port", port)})
            self.assertEqual(cable["peer"], "gpu03 nic1")
            summary = f"Cable {cable['cable']}, from leaf02 {port} to gpu03 nic1 ({cable['racks']}), " + (
                "has symbol errors." if switch == "qm9700" else "runs below its designed speed.")
            Path("test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [{
                "interval": "1m", "input_series": [{"series": key, "values": values} for key, values in series.items()],
                "alert_rule_test": [{"eval_time": "15m", "alertname": name, "exp_alerts": [{"exp_labels": cable, "exp_annotations": {"summary": summary}}]}]}]}))
            run("promtool", "test", "rules", "test.yml")
            sent = {"qm9700": {'infiniband_switch_info{guid="0x2",switch="leaf02"}', 'infiniband_switch_port_transmit_data_bytes_total{guid="0x2",port="3"}'},
                    "sn5600": {'ifHCOutOctets{instance="leaf02:161",ifName="swp2s0"}', 'ifHCOutOctets{instance="leaf03:161",ifName="Ethernet4"}'}}[switch]
            others = {rule["labels"]["switch"] for rule in rules if "labels" in rule} - {"leaf02"}
            Path("test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [{
                "interval": "1m", "input_series": [{"series": key, "values": "1x20"} for key in sent],
                "promql_expr_test": [{"eval_time": "15m", "expr": 'count by(switch) (ALERTS{alertname="SwitchNotWatched",alertstate="firing"})',
                                      "exp_samples": [{"labels": f'{{switch="{own}"}}', "value": 1} for own in others]}]}]}))
            run("promtool", "test", "rules", "test.yml")
            self.railyard("export site.railyard --format grafana -o board.json")
            panels = json.loads(Path("board.json").read_text())["panels"]
            Path("board.yml").write_text(json.dumps({"groups": [{"name": "panels", "rules": [
                {"record": f"panel{own['id']}", "expr": own["targets"][0]["expr"]} for own in panels]}]}))
            self.assertIn(f"{len(panels)} rules found", run("promtool", "check", "rules", "board.yml").stdout)


if __name__ == "__main__":
    need("prometheus", "promtool", "openssl")
    main()
