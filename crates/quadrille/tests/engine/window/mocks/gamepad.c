// Preloaded, this shows gilrs one gamepad. Its events come from the pipe `pad` in the working directory.
// It has the usual fifteen buttons, and each of its axes goes from 0 to 255, or a hat's from -1 to 1.
//
// MOCK_AXES    a bit for each axis that it has, by Linux's numbers
// MOCK_MOTORS  if set, it can rumble, and adds a line with its motors' strengths to this file at each change

#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// libudev lists one device.

static char handle;

void *udev_enumerate_get_list_entry(void *list) { return &handle; }
void *udev_list_entry_get_next(void *entry) { return NULL; }
const char *udev_list_entry_get_name(void *entry) { return "pad"; }
void *udev_device_new_from_syspath(void *udev, const char *path) { return &handle; }
const char *udev_device_get_syspath(void *device) { return "pad"; }
const char *udev_device_get_devnode(void *device) { return "pad"; }
void *udev_device_unref(void *device) { return NULL; }

// The kernel describes it.

static void describe(unsigned question, void *answer) {
    unsigned char *bits = answer;
    if (question == _IOC_NR(EVIOCGID)) {
        *(struct input_id *)answer = (struct input_id){BUS_USB, 0xfffe, 0xfffe, 1};
    } else if (question == _IOC_NR(EVIOCGBIT(EV_KEY, 0))) {
        for (int button = BTN_SOUTH; button <= BTN_THUMBR; button++) bits[button / 8] |= 1 << button % 8;
    } else if (question == _IOC_NR(EVIOCGBIT(EV_ABS, 0))) {
        unsigned long axes = strtoul(getenv("MOCK_AXES"), NULL, 10);
        for (int axis = 0; axis < 32; axis++) bits[axis / 8] |= (axes >> axis & 1) << axis % 8;
    } else if (question == _IOC_NR(EVIOCGBIT(EV_FF, 0)) && getenv("MOCK_MOTORS")) {
        for (int effect = FF_RUMBLE; effect <= FF_GAIN; effect++) bits[effect / 8] |= 1 << effect % 8;
    } else if (question >= _IOC_NR(EVIOCGABS(0)) && question <= _IOC_NR(EVIOCGABS(ABS_MAX))) {
        struct input_absinfo *range = answer;
        int is_hat = question >= _IOC_NR(EVIOCGABS(ABS_HAT0X));
        range->minimum = is_hat ? -1 : 0;
        range->maximum = is_hat ? 1 : 255;
    }
}

static void note_motors(struct ff_rumble_effect now) {
    static struct ff_rumble_effect before;
    if (!memcmp(&now, &before, sizeof now)) return;
    before = now;
    FILE *log = fopen(getenv("MOCK_MOTORS"), "a");
    fprintf(log, "%u %u\n", now.strong_magnitude, now.weak_magnitude);
    fclose(log);
}

int ioctl(int file, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *answer = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'E') {
        int (*real)(int, unsigned long, void *) = dlsym(RTLD_NEXT, "ioctl");
        return real(file, request, answer);
    }
    if (request == EVIOCSFF) note_motors(((struct ff_effect *)answer)->u.rumble);
    if (!(_IOC_DIR(request) & _IOC_READ)) return 0;
    memset(answer, 0, _IOC_SIZE(request));
    describe(_IOC_NR(request), answer);
    return 0;
}
