// Preloaded into the robot's program, it hands each I2C transfer to the socket beside the file that stands for the
// bus. A request is the address, the two lengths and the bytes written. An answer is 1 and the bytes read, or 0.
#include <errno.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static int connection(int bus) {
  static int peer = -1;
  if (peer >= 0) return peer;
  char link[64];
  struct sockaddr_un address = {AF_UNIX, ""};
  snprintf(link, sizeof link, "/proc/self/fd/%d", bus);
  if (readlink(link, address.sun_path, sizeof address.sun_path - 6) < 0) return -1;
  strcat(address.sun_path, ".sock");
  peer = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  connect(peer, (struct sockaddr*)&address, sizeof address);
  return peer;
}

int ioctl(int file, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  struct i2c_rdwr_ioctl_data* data = va_arg(arguments, struct i2c_rdwr_ioctl_data*);
  va_end(arguments);
  if (request != I2C_RDWR) return syscall(SYS_ioctl, file, request, data);

  const struct i2c_msg *out = data->msgs, *in = data->nmsgs == 2 ? out + 1 : NULL;
  unsigned char packet[260] = {out->addr, out->len, in ? in->len : 0};
  errno = EREMOTEIO;
  if (out->flags != 0 || (in && (in->flags != I2C_M_RD || in->addr != out->addr))) return -1;
  memcpy(packet + 3, out->buf, out->len);
  // Like the real call, it cannot be interrupted.
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const int peer = connection(file);
  const int answered = send(peer, packet, 3 + out->len, MSG_NOSIGNAL) > 0 && recv(peer, packet, sizeof packet, 0) > 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (!answered || !packet[0]) return -1;
  if (in) memcpy(in->buf, packet + 1, in->len);
  return data->nmsgs;
}
