"""A robot on a bench, behind the real i2c-dev calls of the robot's program. It follows the firmware sources that
docs/robots.md names, and shares nothing with the drivers or with the simulated swarm's devices."""

import math
import socket
import struct
import threading
import time
from functools import reduce
from operator import xor
from pathlib import Path

BASE, GROUND, RADIO = 0x1F, 0x60, 0x20


def calibration(model, light=(0, 1000, 2000)):
    lines = ["format 1", f"model {model}", "radio_gain 0.0867439", "radio_attenuation 115"]
    lines += [f"proximity{k} 0 464 1000" for k in range(8)] + [f"ground{k} 300 600 900" for k in range(3)]
    return "\n".join(lines + [f"light{k} {light[0]} {light[1]} {light[2]}" for k in range(8)]) + "\n"


class RadioBoard:
    """IRIDIA's firmware, in the worst modes that another program can leave it in."""

    def __init__(self):
        self.senders = []  # each is heard every 30 ms, and is the contents of registers 1 to 6 in hexadecimal
        self.queue, self.sent, self.ambient_light_stored = [], [], False
        self.modes = {17: 1, 18: 1, 21: 32}  # the host computes, serial output is on, and frames have 32 bits
        self._registers, self._high, self._heard_at = bytes(6), 0xFF, 0

    def hear(self, *packets):
        """The queue holds ten packets, and drops the new ones when it is full."""
        if self.modes == {17: 0, 18: 0, 21: 16}:
            self.queue = [*self.queue, *map(bytes.fromhex, packets)][:10]

    def read(self, register):
        """Register 0 moves the oldest packet to the other registers."""
        if register != 0:
            return self._registers[register - 1]
        if time.monotonic() > self._heard_at + 0.03:
            self._heard_at = time.monotonic()
            self.hear(*self.senders)
        if not self.queue:
            return 0
        self._registers = self.queue.pop(0)
        return 1

    def write(self, register, value):
        if register in self.modes:
            self.modes[register] = value
        if register == 13:
            self._high = value
        if register == 14:
            self.sent.append((time.monotonic(), 256 * self._high + value))
        self.ambient_light_stored |= register == 16


class BenchRobot:
    def __init__(self, model, bus):
        self.model, self.bus = model, Path(bus)
        self.proximity, self.ambient = [1] * 8, [1] * 8  # by the hardware's numbers: clockwise from the front right
        self.ground = bytes.fromhex("0258 0258 0258")
        self.radio = RadioBoard()
        self.boards = {BASE, GROUND, RADIO}
        self.wheels, self.speeds, self.written, self.times = (0, 0), [], [], []
        self.fails = self.damages = lambda address: False
        self.before_answer = lambda: None
        self.selector = 10
        self._command = bytes(20)  # the e-puck2's buffer
        self.reset()
        self.bus.touch()
        self._server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._server.bind(f"{bus}.sock")
        self._server.listen()
        threading.Thread(target=self._serve, daemon=True).start()

    def reset(self):
        """As the e-puck 1's firmware starts: wheels and sensors off."""
        self.wheels, self._sensor_control, self._first_scan_ends = (0, 0), 0, math.inf

    def has_moved(self):
        return any(map(any, self.speeds))

    def close(self):
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _serve(self):
        while True:
            try:
                connection, _ = self._server.accept()
            except OSError:
                return
            with connection:
                try:
                    while request := connection.recv(300):
                        answer = self._transfer(request[0], request[3:], request[2])
                        connection.send(b"\0" if answer is None else b"\1" + answer)
                except OSError:
                    pass  # the program was killed

    def _transfer(self, address, written, count):
        self.before_answer()
        if address not in self.boards or self.fails(address):
            return None
        self.written.append((address, written.hex(" "), count))
        if address == BASE:
            return self._epuck2(written, count) if self.model == "e-puck2" else self._epuck1(written, count)
        if address == GROUND:
            return self.ground[written[0] : written[0] + 1]
        if count:
            return bytes([self.radio.read(*written)]) if count == 1 else None
        self.radio.write(*written)
        return b""

    def _turn(self, left, right):
        self.wheels = (left, right)
        self.speeds.append(self.wheels)
        self.times.append(time.monotonic())

    def _epuck1(self, written, count):
        register = written[0]
        if count:
            is_scanned = time.monotonic() > self._first_scan_ends
            sensors = [*self.proximity, *self.ambient] if is_scanned else [0] * 8 + [4095] * 8
            registers = [0, 0, *self.wheels, 0, 0, self._sensor_control, *sensors]
            return struct.pack("<h", registers[register])[:count] if count <= 2 else None
        (value,) = struct.unpack("<h", written[1:3].ljust(2, b"\0"))
        if register == 2:
            self._turn(value, self.wheels[1])
        if register == 3:
            self._turn(self.wheels[0], value)
        if register == 6 and value and not self._sensor_control:
            self._sensor_control, self._first_scan_ends = 1, time.monotonic() + 0.011
        return b""

    def _epuck2(self, written, count):
        """It takes a write of any length as the start of a command, and answers from its first byte."""
        if self.selector != 10:
            return None
        self._command = written + self._command[len(written) :]
        if reduce(xor, self._command[:19]) == self._command[19]:
            self._turn(*struct.unpack("<hh", self._command[:4]))
        if self.damages(BASE):
            return struct.pack("<16H", *[900] * 16) + bytes(14) + b"\x55"
        proximity = [max(value, 0) for value in self.proximity]
        sensors = struct.pack("<16H", *proximity, *self.ambient) + bytes(range(100, 114))
        return (sensors + bytes([reduce(xor, sensors)]))[:count]
