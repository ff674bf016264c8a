import asyncio
import re
import ssl

import httpx
import pytest
import trustme


def test_sign_out_ends_that_cookie_on_every_server_and_after_a_restart(page, address, serving, client):
    def status(server):
        return httpx.get(
            server, headers={"Cookie": f"hotstove_session={copied}"}, trust_env=False
        ).status_code

    colleague = client()
    colleague.get("/sign-in?token=review-token")
    page.goto("/sign-in?token=review-token")
    copied = page.context.cookies()[0]["value"]
    with serving() as second:
        assert (status(address), status(second)) == (200, 200)
        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Token").wait_for()
        assert (status(address), status(second)) == (401, 401)
    with serving() as restarted:
        assert status(restarted) == 401
    assert colleague.get("/").status_code == 200


@pytest.mark.parametrize(
    "back", ["//example.com", "https://example.com", "/\\example.com", "/\t/example.com"]
)
def test_sign_in_leads_only_to_this_server(client, back):
    assert client().post("/sign-in", data={"token": "review-token", "back": back}).headers["location"] == "/"


async def start_proxy(authority, inner_port, forwarded):
    """Start a TLS proxy on loopback that passes on one request for each connection, with extra headers."""

    async def relay(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        body = await reader.readexactly(int(length[1]) if length else 0)
        replies, requests = await asyncio.open_connection("127.0.0.1", inner_port)
        requests.write(head[:-2] + forwarded + b"Connection: close\r\n\r\n" + body)
        writer.write(await replies.read())
        await writer.drain()
        requests.close()
        writer.close()

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)


@pytest.mark.parametrize("forwarded", [b"X-Forwarded-Proto: https\r\n", b""])
def test_a_person_signs_in_decides_and_signs_out_behind_a_tls_proxy(address, forwarded):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)

    async def visit():
        proxy = await start_proxy(authority, httpx.URL(address).port, forwarded)
        origin = f"https://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        options = {"headers": {"Origin": origin}, "follow_redirects": True, "trust_env": False}
        async with proxy, httpx.AsyncClient(base_url=origin, verify=trust, **options) as browser:
            shown = await browser.post("/sign-in", data={"token": "review-token", "back": "/lessons"})
            assert (shown.status_code, shown.url) == (200, f"{origin}/lessons")
            assert "Secure" in shown.history[0].headers["set-cookie"]
            form = {
                "text": "Use pnpm.",
                "form_token": re.search(r'"form_token" value="(\w+)"', shown.text)[1],
            }
            preview = await browser.post("/lessons", data=form)
            form["save"] = re.search(r'name="save" value="(.*?)"', preview.text)[1]
            assert "is now active" in (await browser.post("/lessons", data=form)).text
            assert (await browser.post("/sign-out")).status_code == 401

    asyncio.run(visit())
