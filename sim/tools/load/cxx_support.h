/* Compiled as C++ into a module that has C++ files: new and delete go to the engine, and an
 * exception that nothing catches ends the case. */
#ifdef __cplusplus
#include <cxxabi.h>
#include <exception>
#include <new>
#include <stdio.h>
#include <typeinfo>

extern "C" {
void *collsim_malloc(size_t size);
void collsim_free(void *block);
void collsim_crash(const char *what);
}

/* Weak, as the user may have their own. Each becomes a jump, so the engine sees who called. */
#define NEW(...)                                                                                   \
    __attribute__((weak)) void *operator __VA_ARGS__                                               \
    {                                                                                              \
        return collsim_malloc(size);                                                               \
    }
#define DELETE(...)                                                                                \
    __attribute__((weak)) void operator __VA_ARGS__ noexcept                                       \
    {                                                                                              \
        collsim_free(block);                                                                       \
    }

NEW(new (size_t size))
NEW(new[](size_t size))
NEW(new (size_t size, const std::nothrow_t &) noexcept)
NEW(new[](size_t size, const std::nothrow_t &) noexcept)
DELETE(delete (void *block))
DELETE(delete[](void *block))
DELETE(delete (void *block, size_t))
DELETE(delete[](void *block, size_t))

/* Nothing has been unwound yet, so a backtrace leads to the throw. */
static void on_terminate()
{
    const std::type_info *type = abi::__cxa_current_exception_type();
    char text[512] = "called std::terminate";
    const char *name = type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : "";
    try {
        if (type)
            throw;
    } catch (const std::exception &exception) {
        snprintf(text, sizeof text, "threw %.100s (%.300s), which nothing catches", name,
                 exception.what());
    } catch (...) {
        snprintf(text, sizeof text, "threw an exception of type %.100s, which nothing catches",
                 name);
    }
    collsim_crash(text);
}

__attribute__((constructor(101))) static void catch_the_uncaught()
{
    std::set_terminate(on_terminate);
}
#endif
