#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include "base/memory.h"

typedef struct {
    const Workers *workers;
    Job *job;
    void *user;
    size_t count;
    pthread_mutex_t lock; /* guards the rest */
    size_t next, done;
    size_t failed; /* the lowest index that did, or `count` */
    Error *error;
} Queue;

typedef struct {
    Queue *queue;
    size_t number;
    pthread_t thread;
} Worker;

size_t workers_count(const Workers *workers, size_t jobs)
{
    size_t threads = workers->threads;
    cpu_set_t cores;
    if (threads == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        threads = (size_t)CPU_COUNT(&cores);
    return MAX(MIN(threads, jobs), 1);
}

static void report(const Queue *queue, size_t done)
{
    const Workers *workers = queue->workers;
    progress_report(workers->progress, workers->stage ? workers->stage : "running", done,
                    queue->count);
}

static void *work(void *argument)
{
    const Worker *worker = argument;
    Queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->failed) {
        size_t index = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        Error error;
        Status status = queue->job(queue->user, index, worker->number, &error);
        pthread_mutex_lock(&queue->lock);
        if (status != STATUS_OK && index < queue->failed) {
            queue->failed = index;
            *queue->error = error;
        }
        if (++queue->done < queue->count)
            report(queue, queue->done);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

Status parallel_for(const Workers *workers, size_t count, Job *job, void *user, Error *error)
{
    size_t wanted = workers_count(workers, count);
    Worker *crew = memory_new(wanted, sizeof *crew);
    if (!crew)
        return fail_memory(error);
    Queue queue = {workers,         job,           user, count, PTHREAD_MUTEX_INITIALIZER,
                   .failed = count, .error = error};
    report(&queue, 0);
    for (size_t i = 0; i < wanted; i++)
        crew[i] = (Worker){.queue = &queue, .number = i};
    /* The caller is worker 0, so the work gets done even if no thread can be started. */
    size_t started = 1;
    while (started < wanted &&
           pthread_create(&crew[started].thread, NULL, work, &crew[started]) == 0)
        started++;
    work(&crew[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(crew[i].thread, NULL);
    report(&queue, count);
    pthread_mutex_destroy(&queue.lock);
    memory_free(crew);
    return queue.failed < count ? error->status : STATUS_OK;
}
