/* The address rule, as a pure function: nothing here opens a socket. */
#include "unit.h"

#include "base/memory.h"
#include "load/address.h"

#include <arpa/inet.h>

static bool is_public(const char *text)
{
    struct sockaddr_in four = {.sin_family = AF_INET};
    if (inet_pton(AF_INET, text, &four.sin_addr) == 1)
        return tr_is_public_address((struct sockaddr *)&four, sizeof four);
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    assert_int_equal(inet_pton(AF_INET6, text, &six.sin6_addr), 1);
    return tr_is_public_address((struct sockaddr *)&six, sizeof six);
}

static void special_ranges_are_refused_to_their_edges(void **state)
{
    const char *addresses[] = {
        "0.0.0.0",
        "10.0.0.0",
        "10.255.255.255",
        "100.64.0.0",
        "100.127.255.255",
        "127.0.0.1",
        "127.255.255.255",
        "169.254.0.1",
        "172.16.0.0",
        "172.31.255.255",
        "192.0.0.1",
        "192.0.2.1",
        "192.168.0.1",
        "198.19.255.255",
        "203.0.113.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::10.0.0.1",
        "::ffff:127.0.0.1",
        "::ffff:192.168.0.1",
        "64:ff9b::10.0.0.1",
        "64:ff9b:1::1",
        "2001::1",
        "2001:db8::1",
        "2002:7f00:1::",
        "fc00::1",
        "fdff::1",
        "fe80::1",
        "fec0::1",
        "ff02::1",
    };
    for (size_t i = 0; i < TR_COUNT(addresses); i++)
        if (is_public(addresses[i]))
            fail_msg("%s passed", addresses[i]);
}

static void their_neighbours_pass(void **state)
{
    const char *addresses[] = {
        "1.0.0.0",         "9.255.255.255",     "11.0.0.0",    "100.63.255.255", "100.128.0.0", "128.0.0.0",
        "169.255.0.0",     "172.15.255.255",    "172.32.0.0",  "192.169.0.0",    "198.20.0.0",  "223.255.255.255",
        "::ffff:11.0.0.0", "64:ff9b::11.0.0.0", "2001:200::1", "2600::1",
    };
    for (size_t i = 0; i < TR_COUNT(addresses); i++)
        if (!is_public(addresses[i]))
            fail_msg("%s was refused", addresses[i]);
}

static void other_families_and_short_addresses_are_refused(void **state)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(11U << 24)}};
    assert_false(tr_is_public_address((struct sockaddr *)&address, 4));
    address.sin_family = AF_UNIX;
    assert_false(tr_is_public_address((struct sockaddr *)&address, sizeof address));
}

static void an_exception_covers_one_port_of_one_name_or_address(void **state)
{
    struct sockaddr_in four = {AF_INET, htons(81), {htonl(0x0a000002)}};
    struct sockaddr_in6 six = {AF_INET6, htons(81), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    const struct {
        const char *exception;
        bool covers_four, covers_six;
    } cases[] = {
        {"Models.test:81", true, true},
        {"10.0.0.2:81", true, false},
        {"[::1]:81", false, true},
        {"models.test:8"},
        {"models.test"},
        {"10.0.0.2:80"},
        {"10.0.0.20:81"},
        {""},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const char *exception = cases[i].exception;
        assert_int_equal(tr_exception_covers(exception, "models.test:81", (struct sockaddr *)&four, sizeof four),
                         cases[i].covers_four);
        assert_int_equal(tr_exception_covers(exception, "models.test:81", (struct sockaddr *)&six, sizeof six),
                         cases[i].covers_six);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(special_ranges_are_refused_to_their_edges),
        cmocka_unit_test(an_exception_covers_one_port_of_one_name_or_address),
        cmocka_unit_test(their_neighbours_pass),
        cmocka_unit_test(other_families_and_short_addresses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
