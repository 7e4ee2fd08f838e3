"""The address rule, as a pure function. Nothing here opens a connection."""

import pytest

from mlagentbench import InputError
from mlagentbench.sandbox.network.policy import Endpoint, Policy, is_public

INTERNAL = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1
::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::"""
PUBLIC = "93.184.216.34"


@pytest.mark.parametrize("address", INTERNAL.split())
def test_internal_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", [PUBLIC, "2606:2800:220:1::1", f"::ffff:{PUBLIC}", "64:ff9b::5db8:d822"]
)
def test_public_addresses_are(address):
    assert is_public(address)


def test_a_name_is_judged_by_all_that_it_resolves_to():
    assert Policy("public").allows("site.test", 443, [PUBLIC])
    assert not Policy("public").allows("site.test", 443, [PUBLIC, "10.0.0.1"])


@pytest.mark.parametrize(
    ("mode", "mirror", "site"),
    [("public", True, True), ("registries", True, False), ("none", False, False)],
)
def test_each_mode_allows_what_it_says(mode, mirror, site):
    policy = Policy(mode, (Endpoint.parse("https://user:pw@Mirror.test/simple"),))
    assert policy.allows("mirror.test.", 443, ["10.0.0.1"]) == mirror
    assert policy.allows("site.test", 443, [PUBLIC]) == policy.may_resolve("site.test", 443) == site
    assert not policy.allows("mirror.test", 22, ["10.0.0.1"])


@pytest.mark.parametrize(
    ("text", "host", "port", "covered"),
    [
        ("box.test", "box.test", 22, True),
        ("box.test:8000", "box.test", 8001, False),
        ("*.box.test", "a.box.test", 443, True),
        ("*.box.test", "evilbox.test", 443, False),
        ("[fd00::1]:80", "fd00::1", 80, True),
        ("fd00::1", "fd00::1", 80, True),
    ],
)
def test_what_an_allowed_host_covers(text, host, port, covered):
    assert Endpoint.parse(text).covers(host, port) == covered


def test_a_bad_host_is_named():
    with pytest.raises(InputError, match="'box:port' is not a host"):
        Endpoint.parse("box:port")
