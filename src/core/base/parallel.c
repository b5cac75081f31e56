/* Threads, and the calls whose meaning depends on which thread makes them: failing, polling and progress. */
#include "core/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MESSAGE_SIZE 512
#define WAIT_NANOSECONDS 10000000L
#define AWAKE_SECONDS 2e-4 /* waking a thread that went to sleep takes longer than many a task */

typedef struct Worker {
    int number;
    pthread_t thread;
    jmp_buf exit;
} Worker;

typedef struct Job {
    KgpTask task;
    void *argument;
    size_t count;
    int threads;
    _Alignas(64) atomic_size_t next; /* every task writes it */
} Job;

static struct {
    /* The host's thread alone uses these. It is not among the workers. */
    Worker workers[KGP_MAX_THREADS - 1];
    int started;
    bool busy, kept;

    _Alignas(64) atomic_bool stop; /* every poll reads it */

    _Alignas(64) pthread_mutex_t lock; /* guards changes to the rest */
    pthread_cond_t posted, done;
    Job *job; /* while it has tasks to hand out */
    atomic_uint posts;
    atomic_int working;
    bool failed;
    KgpFailure failure;
    char message[MESSAGE_SIZE];
} team = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER, .done = PTHREAD_COND_INITIALIZER};

static _Thread_local Worker *current_worker; /* NULL on the host's thread */

int (*kgp_admit_threads)(int wanted);

double kgp_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void kgp_fail(KgpFailure failure, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    if (!current_worker) {
        kgp_host.fail(failure, message);
        abort();
    }
    pthread_mutex_lock(&team.lock);
    if (!team.failed) {
        team.failed = true;
        team.failure = failure;
        snprintf(team.message, sizeof team.message, "%s", message);
    }
    pthread_mutex_unlock(&team.lock);
    atomic_store(&team.stop, true);
    longjmp(current_worker->exit, 1);
}

void kgp_poll(void)
{
    if (current_worker) {
        if (atomic_load_explicit(&team.stop, memory_order_relaxed))
            longjmp(current_worker->exit, 1);
        return;
    }
    kgp_host.poll();
    if (atomic_load(&team.stop))
        kgp_fail(team.failure, "%s", team.message);
}

void kgp_progress(const char *phase, double fraction)
{
    if (!current_worker)
        kgp_host.progress(phase, fraction);
}

static void take_tasks(Job *job, int worker)
{
    for (size_t task; (task = atomic_fetch_add(&job->next, 1)) < job->count;) {
        kgp_poll();
        job->task(job->argument, task, worker);
    }
}

/* NULL tells the workers that there is nothing left to join. */
static void post(Job *job)
{
    pthread_mutex_lock(&team.lock);
    team.job = job;
    if (job || atomic_load(&team.stop)) {
        team.posts++;
        pthread_cond_broadcast(&team.posted);
    }
    pthread_mutex_unlock(&team.lock);
}

/* NULL if the job is over already, or wants fewer threads. */
static Job *join_next_job(unsigned *seen)
{
    for (double until = kgp_seconds() + AWAKE_SECONDS; team.posts == *seen && kgp_seconds() < until;)
        sched_yield();
    pthread_mutex_lock(&team.lock);
    while (team.posts == *seen)
        pthread_cond_wait(&team.posted, &team.lock);
    *seen = team.posts;
    Job *job = team.job && current_worker->number < team.job->threads ? team.job : NULL;
    team.working += job != NULL;
    pthread_mutex_unlock(&team.lock);
    return job;
}

static void help(Job *job)
{
    if (!setjmp(current_worker->exit))
        take_tasks(job, current_worker->number);
    pthread_mutex_lock(&team.lock);
    team.working--;
    pthread_cond_signal(&team.done);
    pthread_mutex_unlock(&team.lock);
}

static void *work(void *argument)
{
    current_worker = argument;
    for (unsigned seen = 0; !atomic_load(&team.stop);) {
        Job *job = join_next_job(&seen);
        if (job)
            help(job);
    }
    return NULL;
}

/* Workers inherit a full signal mask, so the host's handlers never run on them. */
static void start_workers(int count)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; team.started < count; team.started++) {
        Worker *worker = &team.workers[team.started];
        worker->number = team.started + 1;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break; /* fewer threads do the same tasks */
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void sleep_briefly(void)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000L;
    until.tv_nsec %= 1000000000L;
    pthread_mutex_lock(&team.lock);
    if (team.working > 0)
        pthread_cond_timedwait(&team.done, &team.lock, &until);
    pthread_mutex_unlock(&team.lock);
}

static void lead(void *argument)
{
    Job *job = argument;
    team.busy = true;
    if (kgp_admit_threads)
        job->threads = kgp_admit_threads(job->threads);
    post(job);
    if (team.started < job->threads - 1)
        start_workers(job->threads - 1);
    take_tasks(job, 0);
    post(NULL);
    for (double until = kgp_seconds() + AWAKE_SECONDS; team.working > 0; kgp_poll())
        kgp_seconds() < until ? (void)sched_yield() : sleep_briefly();
    kgp_poll();
    team.busy = false;
}

static void disband(void *unused)
{
    atomic_store(&team.stop, true);
    post(NULL);
    for (; team.started > 0; team.started--)
        pthread_join(team.workers[team.started - 1].thread, NULL);
    team.posts = 0;
    team.busy = team.kept = team.failed = false;
    atomic_store(&team.stop, false);
}

void kgp_parallel(int threads, size_t count, KgpTask task, void *argument)
{
    Job job = {task, argument, count, (int)KGP_MIN((size_t)threads, count)};
    if (job.threads <= 1 || current_worker || team.busy) {
        take_tasks(&job, 0);
        return;
    }
    kgp_host.guard(lead, disband, &job);
    if (!team.kept)
        disband(NULL);
}

void kgp_keep_threads(void (*body)(void *), void *argument)
{
    if (current_worker || team.busy || team.kept) {
        body(argument);
        return;
    }
    team.kept = true;
    kgp_host.guard(body, disband, argument);
    disband(NULL);
}
