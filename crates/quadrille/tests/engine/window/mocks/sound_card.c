// An ALSA sound card that is plugged in while the working directory has a file named `plugged`.
// It takes a period of samples at each tick of a timer, and logs what becomes of it.

#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <stdbool.h>
#include <sys/timerfd.h>

enum { RATE = 48000, CHANNELS = 2, PERIOD_FRAMES = 960 };

struct card {
    snd_pcm_ioplug_t plugin;
    snd_pcm_uframes_t written, played;
    bool is_pulled_out, has_heard;
};

static bool is_plugged(void) {
    return access("plugged", F_OK) == 0;
}

static int do_nothing(snd_pcm_ioplug_t *plugin) {
    return 0;
}

static snd_pcm_sframes_t position(snd_pcm_ioplug_t *plugin) {
    struct card *card = plugin->private_data;
    return card->played % plugin->buffer_size;
}

static snd_pcm_sframes_t take_samples(snd_pcm_ioplug_t *plugin, const snd_pcm_channel_area_t *areas,
                                      snd_pcm_uframes_t first, snd_pcm_uframes_t count) {
    struct card *card = plugin->private_data;
    const float *samples = (const float *)areas->addr + first * CHANNELS;
    for (size_t index = 0; index < count * CHANNELS && !card->has_heard; index++) {
        card->has_heard = samples[index] > 0.1f;
        if (card->has_heard) fprintf(stderr, "mock: sound\n");
    }
    card->written += count;
    return count;
}

static int on_timer(snd_pcm_ioplug_t *plugin, struct pollfd *files, unsigned count, unsigned short *events) {
    struct card *card = plugin->private_data;
    uint64_t ticks;
    if (read(plugin->poll_fd, &ticks, sizeof ticks) > 0 && card->written >= card->played + PERIOD_FRAMES)
        card->played += PERIOD_FRAMES;
    card->is_pulled_out |= !is_plugged();
    *events = card->is_pulled_out ? POLLHUP : POLLOUT;
    return 0;
}

static int release(snd_pcm_ioplug_t *plugin) {
    close(plugin->poll_fd);
    free(plugin->private_data);
    return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = do_nothing,
    .stop = do_nothing,
    .pointer = position,
    .transfer = take_samples,
    .poll_revents = on_timer,
    .close = release,
};

static void offer_only(snd_pcm_ioplug_t *plugin, int parameter, unsigned value) {
    snd_pcm_ioplug_set_param_list(plugin, parameter, 1, &value);
}

SND_PCM_PLUGIN_DEFINE_FUNC(mock) {
    if (!is_plugged()) {
        fprintf(stderr, "mock: not there\n");
        return -ENODEV;
    }
    struct timespec period = {.tv_nsec = 1000000000L / (RATE / PERIOD_FRAMES)};
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    struct card *card = calloc(1, sizeof *card);
    card->plugin = (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION,
        .name = "mock",
        .flags = SND_PCM_IOPLUG_FLAG_MONOTONIC,
        .poll_fd = timer,
        .poll_events = POLLIN,
        .callback = &callbacks,
        .private_data = card,
    };
    int error = snd_pcm_ioplug_create(&card->plugin, name, stream, mode);
    if (error < 0) return error;
    offer_only(&card->plugin, SND_PCM_IOPLUG_HW_ACCESS, SND_PCM_ACCESS_RW_INTERLEAVED);
    offer_only(&card->plugin, SND_PCM_IOPLUG_HW_FORMAT, SND_PCM_FORMAT_FLOAT);
    offer_only(&card->plugin, SND_PCM_IOPLUG_HW_CHANNELS, CHANNELS);
    offer_only(&card->plugin, SND_PCM_IOPLUG_HW_RATE, RATE);
    offer_only(&card->plugin, SND_PCM_IOPLUG_HW_PERIOD_BYTES, PERIOD_FRAMES * CHANNELS * sizeof(float));
    snd_pcm_ioplug_set_param_minmax(&card->plugin, SND_PCM_IOPLUG_HW_PERIODS, 2, 4);
    *pcmp = card->plugin.pcm;
    return 0;
}

SND_PCM_PLUGIN_SYMBOL(mock);
