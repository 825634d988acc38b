"""A robot on a bench, behind the real i2c-dev calls of the robot's program. It knows bytes only as the vendors' example
programs lay them out, and shares nothing with the drivers or with the simulated swarm's devices."""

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


class BenchRobot:
    def __init__(self, model, bus):
        self.model, self.bus = model, Path(bus)
        self.proximity, self.ambient = [1] * 8, [1] * 8  # by the hardware's numbers: clockwise from the front right
        self.ground = bytes.fromhex("0258 0258 0258")
        self.packets = []  # each the contents of registers 1 to 6
        self.boards = {BASE, GROUND, RADIO}
        self.wheels, self.speeds, self.written, self.times = (0, 0), [], [], []
        self.fails = self.damages = lambda address: False
        self.before_answer = lambda: None
        self._sensors_on, self._latched = model == "e-puck2", bytes(6)
        self.bus.touch()
        self._server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._server.bind(f"{bus}.sock")
        self._server.listen()
        threading.Thread(target=self._serve, daemon=True).start()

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
        if count and written[0] == 0:
            waiting = bool(self.packets)
            self._latched = self.packets.pop(0) if waiting else self._latched
            return bytes([waiting])
        return self._latched[written[0] - 1 : written[0]] if count else b""

    def _turn(self, left, right):
        self.wheels = (left, right)
        self.speeds.append(self.wheels)
        self.times.append(time.monotonic())

    def _epuck1(self, written, count):
        register = written[0]
        if count:
            readings = [*self.proximity, *self.ambient] if self._sensors_on else [0] * 16
            return struct.pack("<h", readings[register - 7]) if count == 2 else None
        if register == 2:
            self._turn(*struct.unpack("<h", written[1:]), self.wheels[1])
        if register == 3:
            self._turn(self.wheels[0], *struct.unpack("<h", written[1:]))
        self._sensors_on |= written == b"\x06\x01"
        return b""

    def _epuck2(self, written, count):
        if (len(written), count) != (20, 47):
            return None
        if reduce(xor, written[:19]) == written[19]:
            self._turn(*struct.unpack("<hh", written[:4]))
        if self.damages(BASE):
            return struct.pack("<16H", *[900] * 16) + bytes(14) + b"\x55"
        sensors = struct.pack("<16H", *self.proximity, *self.ambient) + bytes(range(100, 114))
        return sensors + bytes([reduce(xor, sensors)])
