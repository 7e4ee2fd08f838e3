/* Stands in for NVIDIA's driver. Its cards are 0, 1 and 2, whose UUIDs are all 0xa0, 0xa1 and 0xa2.
   CUDA counts them backwards, as it may when they differ in speed. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int cards[3] = {2, 1, 0}, count = 3;

int cuInit(int flags) {
    char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (getenv("BROKEN_ON_THE_HOST") || (BROKEN_IN_A_SANDBOX && !access("/.mlagentbench", F_OK)))
        return 999;
    if (visible) {
        count = 0;
        for (char *name = strtok(strdup(visible), ","); name; name = strtok(NULL, ","))
            cards[count++] = name[1] ? name[5] - '0' : 2 - atoi(name);
    }
    return count ? 0 : 100;
}

int cuGetErrorName(int status, const char **name) {
    *name = status == 100 ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_UNKNOWN";
    return 0;
}

int cuDeviceGetCount(int *found) { return *found = count, 0; }
int cuDeviceGet(int *device, int number) { return *device = cards[number], 0; }
int cuDeviceGetUuid(char *name, int device) { return memset(name, 0xa0 + device, 16), 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return 0; }
