"""cocotb tests, which test_bus.py runs in Icarus: other people's masters drive an exported core.

They know the register map from the manual alone.
"""

import json
import logging
import os
import random
from itertools import count

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, Timer
from cocotbext.apb import ApbBus, ApbMaster
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction

CONTROL, STATUS, LATENCY, OPERANDS, RESULTS, PAGE = 0x0, 0x8, 0x10, 0x1000, 0x80000, 0x1000
START, ACKNOWLEDGE = 1, 2
BUSY, DONE = 1, 2

#: One operation: `bits`, `inputs`, `outputs`, `secrets` and `latency_cycles`.
CASE = json.loads(os.environ["BUS_CASE"])
REGISTER_BYTES = 8 * -(-CASE["bits"] // 64)
INPUT_AT = {name: OPERANDS + PAGE * i for i, name in enumerate(sorted(CASE["inputs"]))}
OUTPUT_AT = {name: RESULTS + PAGE * i for i, name in enumerate(sorted(CASE["outputs"]))}
PUBLIC = [address for name, address in INPUT_AT.items() if name not in CASE["secrets"]]

bench = cocotb.test(timeout_time=1, timeout_unit="ms")


class Axi:
    """Stalls at random on all five channels."""

    def __init__(self, dut):
        self.dut, self.clock, self.reset = dut, dut.aclk, dut.aresetn
        self.word_bytes = len(dut.s_axi_wstrb)
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.master = AxiLiteMaster(bus, self.clock, self.reset, reset_active_level=False)
        writes, reads = self.master.write_if, self.master.read_if
        self.aw, self.w, self.b = writes.aw_channel, writes.w_channel, writes.b_channel
        self.channels = [self.aw, self.w, self.b, reads.ar_channel, reads.r_channel]
        self.stall(0.5)

    def stall(self, share):
        for channel in self.channels:
            pauses = (random.random() < share for _ in count())
            channel.set_pause_generator(pauses if share else None)
            channel.pause = False

    async def write(self, address, value, length, refused=False):
        answer = await self.master.write(address, value.to_bytes(length, "little"))
        assert answer.resp == (AxiResp.SLVERR if refused else AxiResp.OKAY)

    async def write_word(self, address, value, strobes):
        """The master's own writes have no gaps between their bytes."""
        await self.aw.send(AxiLiteAWTransaction(awaddr=address))
        await self.w.send(AxiLiteWTransaction(wdata=value, wstrb=strobes))
        assert int((await self.b.recv()).bresp) == AxiResp.OKAY

    async def read(self, address, length, refused=False):
        answer = await self.master.read(address, length)
        assert answer.resp == (AxiResp.SLVERR if refused else AxiResp.OKAY)
        return int.from_bytes(answer.data, "little")


class Apb:
    """Rests at random between transfers. The master itself checks `pslverr`."""

    def __init__(self, dut):
        self.dut, self.clock, self.reset = dut, dut.pclk, dut.presetn
        self.word_bytes = len(dut.pstrb)
        self.master = ApbMaster(ApbBus.from_entity(dut), self.clock)
        self.master.log.setLevel(logging.WARNING)
        self.stall(0.5)

    def stall(self, share):
        self.share = share

    async def rest(self):
        while random.random() < self.share:
            await RisingEdge(self.clock)

    async def write(self, address, value, length, refused=False):
        for i in range(0, length, self.word_bytes):
            await self.write_word(address + i, value >> 8 * i, -1, refused)

    async def write_word(self, address, value, strobes, refused=False):
        await self.rest()
        word = value % 256**self.word_bytes
        await self.master.write(address, word, strobes, error_expected=refused)

    async def read(self, address, length, refused=False):
        data = b""
        for i in range(0, length, self.word_bytes):
            await self.rest()
            data += await self.master.read(address + i, error_expected=refused)
        return int.from_bytes(data, "little")


async def reset(bus):
    await RisingEdge(bus.clock)
    bus.reset.value = 0
    await ClockCycles(bus.clock, 2)
    bus.reset.value = 1
    await RisingEdge(bus.clock)


async def connect(dut):
    is_axi = hasattr(dut, "aclk")
    (dut.aresetn if is_axi else dut.presetn).value = 0
    clock = dut.aclk if is_axi else dut.pclk
    Clock(clock, 10, "ns").start(start_high=False)
    await Timer(20, "ns")
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
    bus = Axi(dut) if is_axi else Apb(dut)
    await reset(bus)
    return bus


async def irq(bus):
    await RisingEdge(bus.clock)
    await FallingEdge(bus.clock)
    return bus.dut.irq.value


async def start(bus):
    for name, address in INPUT_AT.items():
        await bus.write(address, CASE["inputs"][name], REGISTER_BYTES)
    await bus.write(CONTROL, START, bus.word_bytes)


async def finish(bus):
    bus.stall(0)  # so that Python sleeps through a long operation
    if not await irq(bus):
        await RisingEdge(bus.dut.irq)
    bus.stall(0.5)
    assert await bus.read(STATUS, 8) == DONE
    assert await bus.read(LATENCY, 8) == CASE["latency_cycles"]


async def results(bus):
    return {
        name: await bus.read(address, 8 if name == "infinity" else REGISTER_BYTES)
        for name, address in OUTPUT_AT.items()
    }


@bench
async def operation(dut):
    bus = await connect(dut)
    await start(bus)
    await finish(bus)
    assert await irq(bus)
    assert await results(bus) == CASE["outputs"]
    assert not await irq(bus)
    for name, address in INPUT_AT.items():
        shown = 0 if name in CASE["secrets"] else CASE["inputs"][name]
        assert await bus.read(address, REGISTER_BYTES) == shown


@bench
async def refusals_change_nothing(dut):
    bus = await connect(dut)
    word = bus.word_bytes
    await start(bus)
    assert await bus.read(STATUS, word) == BUSY
    for address in (CONTROL, *INPUT_AT.values()):
        await bus.write(address, 0xFF, word, refused=True)
    for address in (LATENCY, RESULTS):
        assert await bus.read(address, word, refused=True) == 0
    await finish(bus)
    for address in (STATUS, LATENCY, RESULTS):
        await bus.write(address, 0xFF, word, refused=True)
    for address in (0x18, 0x800, OPERANDS + REGISTER_BYTES, RESULTS - PAGE, 0x100000 - word):
        await bus.write(address, 0xFF, word, refused=True)
        assert await bus.read(address, word, refused=True) == 0
    assert await irq(bus)
    await bus.write(CONTROL, ACKNOWLEDGE, word)
    assert not await irq(bus)

    # The operands have stayed, the secret too.
    await bus.write(CONTROL, START, word)
    await finish(bus)
    assert await results(bus) == CASE["outputs"]


@bench
async def strobes_choose_the_bytes(dut):
    bus = await connect(dut)
    word = bus.word_bytes
    expected = bytearray(REGISTER_BYTES)
    for _ in range(40):
        offset = random.randrange(0, REGISTER_BYTES, word)
        data, strobes = random.randbytes(word), random.getrandbits(word)
        await bus.write_word(PUBLIC[0] + offset, int.from_bytes(data, "little"), strobes)
        for lane in range(word):
            if strobes >> lane & 1:
                expected[offset + lane] = data[lane]
        kept = int.from_bytes(expected, "little") % 2 ** CASE["bits"]
        assert await bus.read(PUBLIC[0], REGISTER_BYTES) == kept
    await bus.write_word(CONTROL, START, 2**word - 2)
    assert await bus.read(STATUS, word) == 0


@bench
async def reset_clears_everything(dut):
    bus = await connect(dut)
    await start(bus)
    await finish(bus)
    await bus.write(CONTROL, START, bus.word_bytes)
    await reset(bus)
    await ClockCycles(bus.clock, CASE["latency_cycles"] + 5)
    assert not await irq(bus)
    assert [await bus.read(address, 8) for address in (STATUS, LATENCY)] == [0, 0]
    for address in (*INPUT_AT.values(), *OUTPUT_AT.values()):
        assert await bus.read(address, REGISTER_BYTES) == 0

    # A secret cannot be read, but an exponent of zero shows in the power.
    await bus.write(INPUT_AT["a"], CASE["inputs"]["a"], REGISTER_BYTES)
    await bus.write(CONTROL, START, bus.word_bytes)
    await finish(bus)
    assert await results(bus) == {"result": 2 ** CASE["bits"] - 1}  # 1, in a normal basis


@bench
async def axi_address_before_and_after_the_data(dut):
    bus = await connect(dut)
    bus.stall(0)
    for value, late, early in [(0x12, bus.w, dut.s_axi_awvalid), (0x34, bus.aw, dut.s_axi_wvalid)]:
        late.pause = True
        write = cocotb.start_soon(bus.write(PUBLIC[0], value, bus.word_bytes))
        await ClockCycles(bus.clock, 8)
        assert (early.value, late.valid.value, dut.s_axi_bvalid.value) == (1, 0, 0)
        assert await bus.read(PUBLIC[0], bus.word_bytes) != value
        late.pause = False
        await write
        assert await bus.read(PUBLIC[0], bus.word_bytes) == value


async def watch_response(clock, valid, ready, payload):
    """A response must stay as it is until it is taken."""
    waiting = None
    while True:
        await RisingEdge(clock)
        shown = [int(signal.value) for signal in (valid, *payload)]
        assert waiting in (None, shown)
        waiting = shown if valid.value and not ready.value else None


@bench
async def axi_reads_and_writes_at_once(dut):
    bus = await connect(dut)
    for valid, ready, *payload in [
        (dut.s_axi_bvalid, dut.s_axi_bready, dut.s_axi_bresp),
        (dut.s_axi_rvalid, dut.s_axi_rready, dut.s_axi_rresp, dut.s_axi_rdata),
    ]:
        cocotb.start_soon(watch_response(bus.clock, valid, ready, payload))
    await start(bus)
    await finish(bus)

    async def read(address, expected):
        assert await bus.read(address, 8, refused=expected is None) == (expected or 0)

    readable = [(RESULTS, CASE["outputs"]["result"] % 2**64), (STATUS, DONE), (0x20, None)]
    for share in (0, 0.3, 0.7):
        bus.stall(share)
        values = [random.getrandbits(CASE["bits"]) for _ in range(20)]
        accesses = []
        for value in values:
            accesses.append(bus.write(PUBLIC[0], value, REGISTER_BYTES))
            accesses.append(bus.write(STATUS, 0, 8, refused=True))
            accesses.append(read(*random.choice(readable)))
        for task in [cocotb.start_soon(access) for access in accesses]:
            await task
        assert await bus.read(PUBLIC[0], REGISTER_BYTES) == values[-1]
