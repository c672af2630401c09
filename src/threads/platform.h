/* Threads, locks and thread-local values, on Win32 and on POSIX. */
#ifndef TRP_THREADS_PLATFORM_H
#define TRP_THREADS_PLATFORM_H

#include <troupe/base.h>

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef HANDLE TrpThread;
typedef SRWLOCK TrpMutex;
typedef CONDITION_VARIABLE TrpCondition;
typedef DWORD TrpThreadKey;

#define TRP_THREAD_FUNCTION(name, argument) static unsigned __stdcall name(void *argument)
#define TRP_MUTEX_INITIALIZER SRWLOCK_INIT
#define TRP_CONDITION_INITIALIZER CONDITION_VARIABLE_INIT
#define trp_thread_start(thread, function, argument) \
    ((*(thread) = (HANDLE)_beginthreadex(NULL, 0, function, argument, 0, NULL)) != NULL)
#define trp_thread_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define trp_mutex_lock AcquireSRWLockExclusive
#define trp_mutex_unlock ReleaseSRWLockExclusive
#define trp_mutex_destroy(mutex) ((void)(mutex))
#define trp_condition_wait(condition, mutex) \
    SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
#define trp_condition_wake_all WakeAllConditionVariable
#define trp_condition_destroy(condition) ((void)(condition))
#define trp_key_create(key) ((*(key) = TlsAlloc()) != TLS_OUT_OF_INDEXES)
#define trp_key_set(key, value) (TlsSetValue(key, value) != 0)
#define trp_key_get TlsGetValue
#define trp_key_destroy TlsFree
#define trp_processor_count() ((long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS))

#else

#include <pthread.h>
#include <unistd.h>

typedef pthread_t TrpThread;
typedef pthread_mutex_t TrpMutex;
typedef pthread_cond_t TrpCondition;
typedef pthread_key_t TrpThreadKey;

#define TRP_THREAD_FUNCTION(name, argument) static void *name(void *(argument))
#define TRP_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define TRP_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#define trp_thread_start(thread, function, argument) \
    (pthread_create(thread, NULL, function, argument) == 0)
#define trp_thread_join(thread) pthread_join(thread, NULL)
#define trp_mutex_lock pthread_mutex_lock
#define trp_mutex_unlock pthread_mutex_unlock
#define trp_mutex_destroy pthread_mutex_destroy
#define trp_condition_wait pthread_cond_wait
#define trp_condition_wake_all pthread_cond_broadcast
#define trp_condition_destroy pthread_cond_destroy
#define trp_key_create(key) (pthread_key_create(key, NULL) == 0)
#define trp_key_set(key, value) (pthread_setspecific(key, value) == 0)
#define trp_key_get pthread_getspecific
#define trp_key_destroy pthread_key_delete
#define trp_processor_count() sysconf(_SC_NPROCESSORS_ONLN)

#endif

#endif
