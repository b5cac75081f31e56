/* Threads, and the calls whose meaning depends on which thread makes them: failing, polling and progress. */
#include "core/base/parallel.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MESSAGE_SIZE 512
#define WAIT_NANOSECONDS 10000000L

typedef struct Team Team;

typedef struct Worker {
    Team *team;
    int number;
    pthread_t thread;
    jmp_buf exit;
} Worker;

struct Team {
    KgpTask task;
    void *argument;
    size_t count;
    int threads;
    atomic_size_t next;
    atomic_bool stop;
    Worker *workers; /* the started ones; the host's thread is not among them */
    int started;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t done;
    int finished;
    bool failed;
    KgpFailure failure;
    char message[MESSAGE_SIZE];
};

static _Thread_local Worker *current_worker; /* NULL on the host's thread */
static Team *current_team;                   /* used by the host's thread only */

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
    Team *team = current_worker->team;
    pthread_mutex_lock(&team->lock);
    if (!team->failed) {
        team->failed = true;
        team->failure = failure;
        snprintf(team->message, sizeof team->message, "%s", message);
    }
    pthread_mutex_unlock(&team->lock);
    atomic_store(&team->stop, true);
    longjmp(current_worker->exit, 1);
}

void kgp_poll(void)
{
    if (current_worker) {
        if (atomic_load_explicit(&current_worker->team->stop, memory_order_relaxed))
            longjmp(current_worker->exit, 1);
        return;
    }
    kgp_host.poll();
    if (current_team && atomic_load(&current_team->stop))
        kgp_fail(current_team->failure, "%s", current_team->message);
}

void kgp_progress(const char *phase, double fraction)
{
    if (!current_worker)
        kgp_host.progress(phase, fraction);
}

static void take_tasks(Team *team, int worker)
{
    for (size_t task; (task = atomic_fetch_add(&team->next, 1)) < team->count;) {
        kgp_poll();
        team->task(team->argument, task, worker);
    }
}

static void *work(void *argument)
{
    current_worker = argument;
    if (!setjmp(current_worker->exit))
        take_tasks(current_worker->team, current_worker->number);
    Team *team = current_worker->team;
    pthread_mutex_lock(&team->lock);
    team->finished++;
    pthread_cond_signal(&team->done);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* Workers inherit a full signal mask, so the host's handlers never run on them. */
static void start_workers(Team *team)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (team->started < team->threads - 1) {
        Worker *worker = &team->workers[team->started];
        worker->team = team;
        worker->number = team->started + 1;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break; /* fewer threads do the same tasks */
        team->started++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool wait_briefly(Team *team)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000L;
    until.tv_nsec %= 1000000000L;
    pthread_mutex_lock(&team->lock);
    if (team->finished < team->started)
        pthread_cond_timedwait(&team->done, &team->lock, &until);
    bool finished = team->finished == team->started;
    pthread_mutex_unlock(&team->lock);
    return finished;
}

static void lead(void *argument)
{
    Team *team = argument;
    current_team = team;
    if (kgp_admit_threads)
        team->threads = kgp_admit_threads(team->threads);
    start_workers(team);
    take_tasks(team, 0);
    for (bool finished = false; !finished; kgp_poll())
        finished = wait_briefly(team);
}

static void disband(void *argument)
{
    Team *team = argument;
    atomic_store(&team->stop, true);
    for (int i = 0; i < team->started; i++)
        pthread_join(team->workers[i].thread, NULL);
    free(team->workers);
    pthread_cond_destroy(&team->done);
    pthread_mutex_destroy(&team->lock);
    current_team = NULL;
}

void kgp_parallel(int threads, size_t count, KgpTask task, void *argument)
{
    Team team = {.task = task, .argument = argument, .count = count};
    team.threads = (int)KGP_MIN((size_t)threads, count);
    if (team.threads > 1 && !current_worker && !current_team)
        team.workers = calloc((size_t)team.threads - 1, sizeof(Worker));
    if (!team.workers) {
        take_tasks(&team, 0);
        return;
    }
    pthread_mutex_init(&team.lock, NULL);
    pthread_cond_init(&team.done, NULL);
    kgp_host.guard(lead, disband, &team);
    disband(&team);
}
