// A Vulkan driver that passes for a GPU, has Mesa's software driver do the work, and fails once.
//
// MOCK_CALL     the function that fails, such as vkQueueSubmit
// MOCK_COUNT    which call of it fails, from 1
// MOCK_ERROR    "device", "surface" or "outdated"
// MOCK_REFUSALS how many times a lost device then cannot be opened again
// MOCK_ABSENCES how many times it is not even listed
//
// A lost device stays lost, as a real one does: each call that may say so does. The work is still
// done, so that the software driver can be shut down.

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static bool has_failed, is_lost;
static int calls, refusals, frames;

static const char *setting(const char *name) {
    return getenv(name) ? getenv(name) : "";
}

// The error that this call is to give, if any.
static VkResult fault(const char *call) {
    bool is_named = !strcmp(call, setting("MOCK_CALL"));
    if (has_failed || !is_named || ++calls < atoi(setting("MOCK_COUNT")))
        return is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    has_failed = true;
    frames = 0;
    fprintf(stderr, "mock: failing\n");
    if (!strcmp(setting("MOCK_ERROR"), "surface")) return VK_ERROR_SURFACE_LOST_KHR;
    if (!strcmp(setting("MOCK_ERROR"), "outdated")) return VK_ERROR_OUT_OF_DATE_KHR;
    is_lost = true;
    return VK_ERROR_DEVICE_LOST;
}

// Defines a function that gives its fault in place of doing the work.
#define FAILS_BEFORE(name, parameters, arguments) \
    static PFN_##name real_##name; \
    static VkResult mock_##name parameters { return fault(#name) ?: real_##name arguments; }

// Defines one that does the work first.
#define FAILS_AFTER(name, parameters, arguments) \
    static PFN_##name real_##name; \
    static VkResult mock_##name parameters { \
        VkResult result = real_##name arguments; \
        return fault(#name) ?: result; \
    }

FAILS_BEFORE(vkAcquireNextImageKHR,
    (VkDevice device, VkSwapchainKHR chain, uint64_t timeout, VkSemaphore semaphore, VkFence fence, uint32_t *index),
    (device, chain, timeout, semaphore, fence, index))
FAILS_BEFORE(vkCreateSwapchainKHR,
    (VkDevice device, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *memory, VkSwapchainKHR *chain),
    (device, info, memory, chain))
FAILS_BEFORE(vkQueueSubmit,
    (VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence), (queue, count, work, fence))
FAILS_AFTER(vkGetSemaphoreCounterValue,
    (VkDevice device, VkSemaphore semaphore, uint64_t *value), (device, semaphore, value))
FAILS_AFTER(vkWaitSemaphores,
    (VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout), (device, info, timeout))
FAILS_AFTER(vkQueueWaitIdle, (VkQueue queue), (queue))
FAILS_AFTER(vkDeviceWaitIdle, (VkDevice device), (device))

static PFN_vkQueuePresentKHR real_vkQueuePresentKHR;
static VkResult mock_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult result = real_vkQueuePresentKHR(queue, info);
    result = fault("vkQueuePresentKHR") ?: result;
    if (result >= VK_SUCCESS && ++frames == 3) fprintf(stderr, "mock: showing frames\n");
    return result;
}

static PFN_vkCreateDevice real_vkCreateDevice;
static VkResult mock_vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                    const VkAllocationCallbacks *memory, VkDevice *device) {
    if (is_lost && refusals++ < atoi(setting("MOCK_REFUSALS"))) return VK_ERROR_INITIALIZATION_FAILED;
    is_lost = false;
    fprintf(stderr, "mock: opened\n");
    return real_vkCreateDevice(adapter, info, memory, device);
}

static PFN_vkEnumeratePhysicalDevices real_vkEnumeratePhysicalDevices;
static PFN_vkCreateInstance real_vkCreateInstance;
static bool is_absent;
static int absences;

static VkResult mock_vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *memory,
                                      VkInstance *instance) {
    is_absent = is_lost && absences++ < atoi(setting("MOCK_ABSENCES"));
    return real_vkCreateInstance(info, memory, instance);
}

static VkResult mock_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *adapters) {
    if (!is_absent) return real_vkEnumeratePhysicalDevices(instance, count, adapters);
    *count = 0;
    return VK_SUCCESS;
}

static PFN_vkGetPhysicalDeviceProperties real_vkGetPhysicalDeviceProperties;
static void mock_vkGetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    real_vkGetPhysicalDeviceProperties(adapter, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction real);

static PFN_vkGetDeviceProcAddr real_vkGetDeviceProcAddr;
static PFN_vkVoidFunction mock_vkGetDeviceProcAddr(VkDevice device, const char *name) {
    return intercept(name, real_vkGetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction real) {
#define INTERCEPT(function) \
    if (real && !strcmp(name, #function)) { \
        real_##function = (PFN_##function)real; \
        return (PFN_vkVoidFunction)mock_##function; \
    }
    INTERCEPT(vkAcquireNextImageKHR)
    INTERCEPT(vkCreateDevice)
    INTERCEPT(vkCreateInstance)
    INTERCEPT(vkCreateSwapchainKHR)
    INTERCEPT(vkDeviceWaitIdle)
    INTERCEPT(vkEnumeratePhysicalDevices)
    INTERCEPT(vkGetDeviceProcAddr)
    INTERCEPT(vkGetPhysicalDeviceProperties)
    INTERCEPT(vkGetSemaphoreCounterValue)
    INTERCEPT(vkQueuePresentKHR)
    INTERCEPT(vkQueueSubmit)
    INTERCEPT(vkQueueWaitIdle)
    INTERCEPT(vkWaitSemaphores)
    return real;
}

// What the loader looks for in a driver.

static void *software(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    VkResult (*negotiate)(uint32_t *) = software(__func__);
    return negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr find = software(__func__);
    return intercept(name, find(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr find = software(__func__);
    return find(instance, name);
}
