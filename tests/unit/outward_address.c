/* Which of a machine's addresses goes into an invitation. */
#include "unit.h"

#include "base/memory.h"
#include "net/socket/listener.h"

#include <arpa/inet.h>
#include <net/if.h>

typedef struct {
    char *name;
    const char *address;
    unsigned flags;
} card;

static const card LOOPBACK = {"lo", "127.0.0.1", IFF_RUNNING | IFF_LOOPBACK},
                  WIFI = {"wlan0", "192.168.1.20", IFF_RUNNING}, CABLE = {"eth0", "10.1.2.3", IFF_RUNNING},
                  UNPLUGGED = {"eth1", "10.9.9.9", IFF_UP}, SELF_ASSIGNED = {"usb0", "169.254.7.7", IFF_RUNNING},
                  BRIDGE = {"docker0", "172.17.0.1", IFF_RUNNING},
                  TUNNEL = {"wg0", "10.8.0.2", IFF_RUNNING | IFF_POINTOPOINT};

/* In either order. */
static void assert_chosen(card wanted, card other, const char *default_interface)
{
    const card cards[] = {wanted, other};
    for (int first = 0; first < 2; first++) {
        struct sockaddr_in addresses[2] = {{.sin_family = AF_INET}, {.sin_family = AF_INET}};
        struct ifaddrs interfaces[2];
        for (int i = 0; i < 2; i++) {
            inet_pton(AF_INET, cards[i].address, &addresses[i].sin_addr);
            interfaces[i] = (struct ifaddrs){
                .ifa_name = cards[i].name, .ifa_flags = cards[i].flags, .ifa_addr = (struct sockaddr *)&addresses[i]};
        }
        interfaces[first].ifa_next = &interfaces[!first];
        char text[INET6_ADDRSTRLEN];
        tr_choose_outward_address(&interfaces[first], default_interface, text);
        assert_string_equal(text, wanted.address);
    }
}

static void the_default_route_decides_between_real_networks(void **state)
{
    assert_chosen(WIFI, CABLE, "wlan0");
    assert_chosen(CABLE, WIFI, "eth0");
}

static void a_real_network_beats_the_rest_with_or_without_a_route(void **state)
{
    const card others[] = {LOOPBACK, UNPLUGGED, SELF_ASSIGNED, BRIDGE, TUNNEL};
    for (size_t i = 0; i < TR_COUNT(others); i++) {
        assert_chosen(WIFI, others[i], "");
        assert_chosen(WIFI, others[i], others[i].name);
    }
}

static void loopback_is_the_last_resort(void **state)
{
    assert_chosen(TUNNEL, LOOPBACK, "");
    assert_chosen(SELF_ASSIGNED, LOOPBACK, "");
    assert_chosen(LOOPBACK, UNPLUGGED, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_route_decides_between_real_networks),
        cmocka_unit_test(a_real_network_beats_the_rest_with_or_without_a_route),
        cmocka_unit_test(loopback_is_the_last_resort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
